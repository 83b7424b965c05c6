# Children come and go in every way, and the program hears of its own and of no other.
require "socket"
work = -> { 100_000.times { Object.new } }
fork { work.call; exit 1 }
fork { work.call; exit!(2) }
fork { work.call; exec "sh", "-c", "exit 3" }
Thread.new { fork { Process.wait(fork(&work)); exit 4 } }.join
spawn "sh", "-c", "exit 5"
p Process.waitall.map { |_, status| status.exitstatus }.sort
ours, theirs = UNIXSocket.pair
ours.send_io($stdout)
theirs.recv_io.syswrite("passed\n")
exit 9
