logs_sources = files(
  'byte_source.c',
  'cleaning.c',
  'formats.c',
  'lines.c',
  'reader.c',
  'run.c',
  'scan.c',
)

subdir('ghc')
subdir('jvm')
logs_sources += files('go.c', 'v8.c')
libraries += [dependency('zlib'), dependency('libzstd')]
