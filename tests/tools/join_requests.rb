# frozen_string_literal: true

# Joins an application's own log of requests to a recording's pauses, and fails unless the report
# has the same count for each name, and the same GC suffered to within 5%.
# Usage: ruby join_requests.rb LOG RECORDING, where LOG has the columns name,pid,thread,start,end.
require "csv"
require "json"

TOLERANCE = 0.05
log, recording = ARGV

query = "SELECT pid, epoch_ns + s.start_ns, wall_ns FROM pauses s JOIN processes p ON p.id = s.process"
pauses = IO.popen(["sqlite3", recording, query], &:readlines).map do |row|
  pid, start, wall = row.split("|").map(&:to_i)
  [pid, start / 1e9, (start + wall) / 1e9]
end.group_by(&:first)

own = CSV.read(log, headers: true).group_by { |row| row["name"] }.transform_values do |rows|
  seconds = rows.sum do |row|
    from, to = row.values_at("start", "end").map(&:to_f)
    pauses.fetch(row["pid"].to_i, []).sum { |_, start, stop| [[stop, to].min - [start, from].max, 0].max }
  end
  [rows.size, seconds * 1000]
end

report = JSON.parse(IO.popen(["pausewatch", "report", "--format", "json", recording], &:read))
ours = report["requests"].to_h { |name| [name["name"], name.values_at("count", "gc_suffered_ms")] }
agreements = (own.keys | ours.keys).map do |name|
  own_count, own_ms = own.fetch(name, [0, 0])
  count, ms = ours.fetch(name, [0, 0])
  puts format("%-32s %5d requests, own %5d; suffered %9.1f ms, own %9.1f", name, count, own_count, ms, own_ms)
  count == own_count && (ms - own_ms).abs <= own_ms * TOLERANCE
end
abort "the report and the application's log disagree" unless agreements.all?
abort "no request met a pause" unless own.values.sum(&:last) > 0
