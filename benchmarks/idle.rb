# frozen_string_literal: true

# What a recorder and its agent cost while the program sleeps, and whether a storm of pauses that
# ends the sleep loses events. The programs sleep side by side, and then storm one at a time.

WINDOW_SECONDS = 30
STORM = "200_000.times { GC.start(full_mark: false, immediate_sweep: false) }"
# The oldest Ruby starts with the smallest heap, and so pauses most often.
RUBY = [RUBIES.first, "--disable-gems", "-e", "$stdout.sync = true; puts $$; gets; #{STORM}"].freeze
Watched = Struct.new(:name, :file, :input, :recorder, :target)

def launch(name, file, options, command)
  input = IO.popen(["pausewatch", "record", "-o", file, *options, "--", *command], "r+", err: File::NULL)
  Watched.new(name, file, input, input.pid, Integer(input.gets))
end

def attach(name, file, options, command)
  input = IO.popen(command, "r+")
  target = Integer(input.gets)
  recorder = spawn("pausewatch", "record", "-o", file, *options, "-p", target.to_s, err: File::NULL)
  Watched.new(name, file, input, recorder, target)
end

# CPU seconds and wake-ups of all the recorder's threads, and of the agent's if it has one.
def usage(watched)
  agent = Dir["/proc/#{watched.target}/task/*"].select { |task| File.read("#{task}/comm") == "pausewatch\n" }
  threads = (Dir["/proc/#{watched.recorder}/task/*"] + agent).map do |task|
    [File.read("#{task}/schedstat").to_i / 1e9,
     File.read("#{task}/status")[/^voluntary_ctxt_switches:\s*(\d+)/, 1].to_i]
  end
  threads.transpose.map(&:sum)
end

def measure_window(label, all)
  before = all.map { |watched| usage(watched) }
  sleep WINDOW_SECONDS
  all.zip(before) do |watched, start|
    cpu, wakeups = usage(watched).zip(start).map { |late, early| (late - early) / WINDOW_SECONDS.to_f }
    puts format("%s, %s: %.3f%% of a core, %.1f wake-ups a second", watched.name, label, 100 * cpu, wakeups)
  end
end

File.write("Idle.java", <<~JAVA)
  public class Idle {
    public static void main(String[] arguments) throws Exception {
      System.out.println(ProcessHandle.current().pid());
      System.in.read();
    }
  }
JAVA
run("javac", "Idle.java")
java = [JAVAS.last, "Idle"]
rubies = [launch("Ruby", "a.pause", [], RUBY),
          attach("Ruby, attached, --keep --lines --requests", "b.pause",
                 %w[--keep 1m --lines --requests], RUBY)]
jvms = [launch("JVM", "c.pause", [], java), launch("JVM, --lines", "d.pause", ["--lines"], java)]
sleep 2
measure_window("in its first half minute", rubies + jvms)
measure_window("later", rubies + jvms)

(jvms + rubies).each do |watched|
  elapsed = seconds do
    watched.input.puts
    watched.input.read
  end
  Process.wait(watched.recorder)
  next unless rubies.include?(watched)

  total = report(watched.file)["total"]
  pauses = total["pauses"]["count"]
  puts format("%s: then %d pauses at %.0f a second, %d events dropped", watched.name, pauses,
              pauses / elapsed, total["dropped_events"])
end
