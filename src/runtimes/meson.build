runtimes_sources = files(
  'ghc.c',
  'given.c',
  'go.c',
  'jvm.c',
  'ruby.c',
  'runtime.c',
  'setting.c',
  'table.c',
  'v8.c',
)
