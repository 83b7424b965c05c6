ruby_agent_sources = agent_common_sources + files(
  'abi_version.c',
  'agent.c',
  'frame_names.c',
  'gc_counters.c',
  'gc_hooks.c',
  'lines.c',
  'pending_samples.c',
  'ractor_guard.c',
  'stack_walk.c',
  'vm.c',
)
