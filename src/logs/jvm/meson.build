logs_sources += files(
  'decorators.c',
  'fields.c',
  'gc_ids.c',
  'heap_growth.c',
  'jdk8.c',
  'jdk8_line.c',
  'pause_history.c',
  'safepoints.c',
  'tracker.c',
  'unified.c',
  'unified_line.c',
)
