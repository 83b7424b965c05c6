ruby_agent_sources = agent_common_sources + files(
  'abi_version.c',
  'agent.c',
  'frame_names.c',
  'gc_counters.c',
  'gc_hooks.c',
  'lines.c',
  'method_calls.c',
  'pending_samples.c',
  'ractors.c',
  'stack_walk.c',
  'thread_hook.c',
  'vm.c',
)
