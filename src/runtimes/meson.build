runtimes_sources = files(
  'runtime.c',
  'setting.c',
  'table.c',
  'ghc.c',
  'go.c',
  'jvm.c',
  'ruby.c',
  'v8.c',
)
