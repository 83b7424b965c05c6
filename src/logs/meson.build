logs_sources = files(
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
