input_sources += files(
  'byte_source.c',
  'ghc_eventlog.c',
  'ghc_hp.c',
  'formats.c',
  'ruby_dump.c',
  'ruby_dump_line.c',
  'snapshot_reader.c',
)
