collect_sources = files(
  'collector.c',
  'environment.c',
  'foreground.c',
  'listener.c',
  'procfs.c',
  'resources.c',
  'ring_link.c',
  'ruby_events.c',
  'ruby_loader.c',
  'signal_witness.c',
  'spawn.c',
  'target.c',
)
