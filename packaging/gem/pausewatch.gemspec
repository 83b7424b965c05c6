# frozen_string_literal: true

# packaging/build runs this in the folder that the tarball holds, and sets the two variables.
Gem::Specification.new do |spec|
  spec.name = "pausewatch"
  spec.version = ENV.fetch("PAUSEWATCH_VERSION")
  # With no libc in its name, the gem installs on musl too.
  spec.platform = "#{ENV.fetch("PAUSEWATCH_CPU")}-linux"
  spec.summary = "Tells what garbage collection costs"
  spec.description = "pausewatch records every garbage collection of a Ruby program, finds the lines " \
                     "that are responsible, and measures whether a change helped."
  spec.authors = ["The pausewatch authors"]
  # pausewatch is under the first. The folder "licences" has those of the libraries in the program.
  spec.licenses = ["MIT", "LGPL-2.1-or-later", "LGPL-3.0-or-later"]
  spec.required_ruby_version = ">= 2.6"

  spec.files = Dir["**/*"].select { |path| File.file?(path) }
  spec.bindir = "exe"
  spec.executables = ["pausewatch"]
end
