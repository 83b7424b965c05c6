# frozen_string_literal: true

# Every Ruby under `pausewatch record` requires this file through RUBYOPT. It has to parse on any
# engine and version, and must never raise, print or leave a name behind.
load_agent = lambda do
  # Tells the recorder why this process is not recorded. The pipe is checked by its inode, since
  # the recorder may be gone and its process id in use again.
  decline = lambda do |reason|
    path, identity = ENV["PAUSEWATCH_DECLINED"].to_s.split(" ")
    if path && File.exist?(path) && File.readlink(path) == identity
      File.open(path, File::WRONLY | File::NONBLOCK) { |pipe| pipe.syswrite("#{reason[0, 300]}\n") }
    end
  end

  begin
    engine = defined?(RUBY_ENGINE) ? RUBY_ENGINE : "ruby"
    version = RUBY_VERSION.split(".").map { |part| part.to_i }
    if engine != "ruby"
      decline.call("#{engine} is not CRuby") unless engine == "jruby" && ENV["PAUSEWATCH_JVM"]
    elsif (version <=> [3, 1]) < 0
      decline.call("Ruby #{RUBY_VERSION} is too old; 3.1 or later is needed")
    elsif RUBY_PLATFORM.include?("musl")
      decline.call("this Ruby uses musl, and the agent needs glibc; run it in an image with glibc, " \
                   "such as ruby:slim")
    elsif $LOADED_FEATURES.none? { |feature| feature.b.end_with?("/pausewatch_ruby.so") }
      begin
        require File.join(File.dirname(__FILE__), "pausewatch_ruby.so")
      rescue LoadError => e
        decline.call("Ruby #{RUBY_VERSION} could not load the agent: #{e.message.tr("\n", " ")}")
      end
    end
  rescue StandardError, ScriptError, SecurityError
    nil
  end
end

# An exception or kill that is sent to this thread meanwhile must not meet the rescue above.
if Thread.respond_to?(:handle_interrupt)
  Thread.handle_interrupt(Object => :never) { load_agent.call }
else
  load_agent.call
end
