if host_machine.cpu_family() not in ['x86_64', 'aarch64']
  error('pausewatch runs on x86-64 and arm64 only')
endif

os_sources = files(
  'environment.c',
  'file_rights.c',
  'foreground.c',
  'memory_room.c',
  'process_memory.c',
  'procfs.c',
  'signal_witness.c',
  'spawn.c',
  'ptrace/refusal.c',
  'ptrace/remote.c',
  'ptrace/symbols.c',
)

# Calls are injected into a running process on x86-64 only.
can_inject = host_machine.cpu_family() == 'x86_64'
if can_inject
  os_sources += files('ptrace/processor_x86_64.c', 'ptrace/stack_room.c', 'ptrace/tracee.c')
endif
