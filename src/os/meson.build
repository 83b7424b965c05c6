if host_machine.cpu_family() != 'x86_64'
  error('there is no ptrace/processor_@0@.c or capture/ruby/stub_@0@.S yet'.format(host_machine.cpu_family()))
endif

os_sources = files(
  'available_memory.c',
  'environment.c',
  'file_rights.c',
  'foreground.c',
  'process_memory.c',
  'memory_room.c',
  'procfs.c',
  'signal_witness.c',
  'spawn.c',
  'ptrace/processor_x86_64.c',
  'ptrace/refusal.c',
  'ptrace/remote.c',
  'ptrace/stack_room.c',
  'ptrace/symbols.c',
  'ptrace/tracee.c',
)
