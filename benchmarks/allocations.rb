# frozen_string_literal: true

# The instructions that --allocations adds once a program is warm, beside stackprof's object mode
# where that is installed. PAUSEWATCH_BENCH_REDMINE names a folder with Redmine, to measure it too.
def compare_modes(title, ruby, program, folder = ".")
  counts = File.expand_path("counts")
  out, = run("pausewatch", "record", "--allocations", "-o", File.expand_path("allocations.pause"), "--",
             "valgrind", "--tool=cachegrind", "--cache-sim=no", "--branch-sim=no",
             "--cachegrind-out-file=#{counts}.%p", ruby, "--disable=rubyopt",
             File.join(ROOT, "benchmarks/lib/allocation_modes.rb"), program, counts, chdir: folder)
  modes = JSON.parse(out.lines.last)
  plain = modes.fetch("plain")["instructions"]
  puts format("%s on Ruby %s, %.1f billion instructions:", title, version_of(ruby), plain / 1e9)
  modes.each do |name, mode|
    puts format("  %-12s %+6.2f%%, %d collections", name, 100 * (mode["instructions"].fdiv(plain) - 1),
                mode["collections"])
  end
end

compare_modes("garbage.rb", RUBIES.last, "garbage")
ENV["PAUSEWATCH_BENCH_REDMINE"]&.then { |folder| compare_modes("Redmine", RUBIES.first, "redmine", folder) }
