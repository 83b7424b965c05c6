logs_sources = files(
  'byte_stream.c',
  'cleaning.c',
  'formats.c',
  'line_splitter.c',
  'reader.c',
  'run.c',
  'scan.c',
)

subdir('ghc')
subdir('jvm')
logs_sources += files('go.c', 'v8.c')
libraries += [dependency('zlib'), dependency('libzstd')]
