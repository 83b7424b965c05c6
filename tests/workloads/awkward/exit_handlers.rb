# Exit handlers and finalizers run in their order, and decide the exit status.
KEEP = Array.new(200) { Object.new.tap { |o| ObjectSpace.define_finalizer(o, proc { Array.new(300) { +"" } }) } }
ObjectSpace.define_finalizer(KEEP, proc { puts "finalized" })
at_exit { p $!; exit 4 }
at_exit { 200_000.times { Object.new }; GC.start; warn "leaving" }
GC.stress = true
5.times { Object.new }
GC.stress = false
p Thread.list.size
exit 3
