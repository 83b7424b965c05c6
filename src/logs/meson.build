logs_sources = files(
  'broken_line.c',
  'cleaning.c',
  'formats.c',
  'line_splitter.c',
  'reader.c',
  'run.c',
  'scan.c',
  'xml_lines.c',
)

libraries += dependency('expat')

subdir('ghc')
subdir('jvm')
logs_sources += files('go.c', 'v8.c')
