# frozen_string_literal: true

# A page of a million pauses, beside one of a thousand.
loads = [1000, 1_000_000].map do |count|
  File.open("gc.log", "w") do |log|
    count.times do |i|
      log.puts format("[%.3fs][info][gc] GC(%d) Pause Young (Normal) 9M->%dM(64M) %.3fms",
                      1 + (i / 10.0), i, i % 7, 1 + (i * 7919 % 1000 / 100.0))
    end
  end
  run("pausewatch", "report", "--format", "html", "-o", "page.html", "gc.log")
  JSON.parse(run("node", File.join(ROOT, "tests/browser/look.mjs"), "page.html").first)["load_ms"]
end
puts format("a million pauses: %.2f MB, open in %.0f ms, %.1f times a thousand's",
            File.size("page.html") / 1e6, loads[1], loads[1] / loads[0])
