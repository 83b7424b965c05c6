# Forks ARGV[0] workers that are all alive at once. Each prints its id and its own count of collections.
reader, writer = IO.pipe
Integer(ARGV[0]).times do |index|
  fork do
    GC.disable
    before = GC.count
    writer.close
    reader.read
    (1 + (index % 5)).times { GC.start(full_mark: false) }
    $stdout.syswrite("[#{Process.pid},#{GC.count - before}]\n")
  end
end
writer.close
exit(Process.waitall.all? { |_, status| status.success? })
