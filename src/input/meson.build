input_sources = files(
  'byte_stream.c',
  'csv_reader.c',
  'event_files.c',
  'input.c',
)
subdir('heap')
libraries += [dependency('zlib'), dependency('libzstd')]
