# frozen_string_literal: true

# `report` on large logs, beside `grep -c` on the same file. Each is one real run, repeated.
def repeat(name, megabytes)
  text = File.read(name)
  File.open("large.log", "w") { |file| (megabytes * 1e6 / text.size).ceil.times { file.write(text) } }
  File.size("large.log") / 1e6
end

def fastest(*command)
  Array.new(5) { seconds { run(*command) } }.min
end

run("javac", "-d", ".", workload("Churn.java"))
run("java", "-XX:+UseG1GC", "-Xmn4m", "-Xlog:gc*:file=g1.log::filecount=0", "Churn", "100")
run("ghc", "-v0", "-O", "-rtsopts", "-outputdir", ".", "-o", "garbage", workload("Garbage.hs"))
system("./garbage", "+RTS", "-A16k", "-Sghc.log", %i[out err] => File::NULL)

{ "g1.log" => "Pause", "ghc.log" => "Gen" }.each do |name, word|
  [100, 1000].each do |megabytes|
    size = repeat(name, megabytes)
    ours = fastest("pausewatch", "report", "large.log")
    puts format("%s, %.0f MB: %.2f s, %.0f MB/s, %.2f times grep -c; %.1f MB resident", name, size, ours,
                size / ours, ours / fastest("grep", "-c", word, "large.log"),
                peak_mb_of("pausewatch", "report", "large.log"))
  end
end
