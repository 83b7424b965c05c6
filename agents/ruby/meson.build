ruby_agent_sources = agent_common_sources + files(
  'abi_version.c',
  'agent.c',
  'gc_counters.c',
  'gc_hooks.c',
  'ractor_guard.c',
  'vm.c',
)
