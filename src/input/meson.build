input_sources = files(
  'byte_stream.c',
  'chain.c',
  'csv_reader.c',
  'envelopes.c',
  'event_files.c',
  'flight_recording.c',
  'input.c',
  'log_set.c',
  'members.c',
  'parts.c',
  'prefixes.c',
  'repeats.c',
  'rotation.c',
  'service_entry.c',
  'spool.c',
  'survey.c',
  'timeless.c',
  'times.c',
  'unpacker.c',
)
subdir('heap')
libraries += [dependency('libarchive'), dependency('zlib')]
