ruby_agent_sources = agent_common_sources + files(
  'abi_version.c',
  'agent.c',
  'method_calls.c',
  'thread_hook.c',
  'vm.c',
  'gc/gc_counters.c',
  'gc/gc_hooks.c',
  'gc/ractors.c',
  'sampling/frame_names.c',
  'sampling/pending_samples.c',
  'sampling/sampling.c',
  'sampling/stack_walk.c',
)
