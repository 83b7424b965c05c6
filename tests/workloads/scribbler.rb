# Overwrites parts of its own ring between collections, as a faulty C extension might, from the seed ARGV[0].
# It prints its count of collections at the end.
random = Random.new(Integer(ARGV[0]))
first, last = File.foreach("/proc/self/maps").grep(/pausewatch-ring/).fetch(0)[/\S+/].split("-").map(&:hex)
# The counters, the first records, or anywhere.
reach = [320, 16_384, last - first].sample(random: random)
File.open("/proc/self/mem", "r+b") do |memory|
  20.times do
    5.times { GC.start(full_mark: false) }
    offset = random.rand(reach)
    memory.pwrite(random.bytes([1 + random.rand(reach / 16), reach - offset].min), first + offset)
  end
end
GC.disable
puts GC.count
