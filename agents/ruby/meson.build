ruby_agent_sources = agent_common_sources + files(
  'abi_version.c',
  'agent.c',
  'malloc_stats.c',
  'method_calls.c',
  'thread_hook.c',
  'vm.c',
  'allocations/allocations.c',
  'allocations/import_slots.c',
  'allocations/live_blocks.c',
  'allocations/malloc_sampler.c',
  'allocations/object_sampler.c',
  'allocations/object_schedule.c',
  'gc/gc_counters.c',
  'gc/gc_hooks.c',
  'gc/ractor_heaps.c',
  'gc/ractor_structs.c',
  'gc/ractors.c',
  'native/native.c',
  'requests/calls.c',
  'requests/requests.c',
  'requests/targets.c',
  'sampling/frame_names.c',
  'sampling/open_pauses.c',
  'sampling/pending_samples.c',
  'sampling/sampling.c',
  'sampling/stack_walk.c',
)

malloc_counter_sources = files(
  'abi_version.c',
  'allocations/import_slots.c',
  'malloc_counter/malloc_counter.c',
)

ruby_heap_agent_sources = files(
  'heap/agent.c',
  'heap/child.c',
  'heap/link.c',
  'heap/names.c',
  'heap/records.c',
  'heap/tables.c',
  'heap/walk.c',
)
# It is only ever injected, which works on x86-64 alone.
if host_machine.cpu_family() != 'x86_64'
  ruby_heap_agent_sources = disabler()
endif
