# frozen_string_literal: true

# Looks for every sign of a child that is not its own, until a line of input comes.
require "io/wait"
require "socket"

$stdout.sync = true
SIGNS = Hash.new(0)
Process.singleton_class.prepend(Module.new do
  def _fork
    SIGNS[:fork_hooks] += 1
    super
  end
end)
trap(:CHLD) { SIGNS[:signals] += 1 }

def note(sign, seen)
  SIGNS[sign] += 1 if seen
end

def child?
  Process.wait(-1, Process::WNOHANG)
  true
rescue Errno::ECHILD
  false
end

# An ordinary fork in the pause copies both descriptors. Unless the copies are closed, the lock stays taken
# and the socket stays open.
def hold_and_release
  ours, theirs = UNIXSocket.pair
  File.open("lock", "w") do |file|
    note(:lock_held, !file.flock(File::LOCK_EX | File::LOCK_NB))
    sleep 0.002
  end
  ours.close
  note(:socket_open, !theirs.read_nonblock(1, exception: false).nil?)
  theirs.close
end

puts Process.pid
loop do
  hold_and_release
  note(:child, child?)
  break if $stdin.wait_readable(0)
end
noticed = SIGNS.dup

# A child of its own shows that the signs can be seen at all.
Process.wait(fork { exit!(0) })
sleep 0.01 until SIGNS[:signals].positive?
puts "own child: #{SIGNS[:fork_hooks]} hook, #{SIGNS[:signals]} signal"
puts "noticed: #{noticed.empty? ? "nothing" : noticed}"
