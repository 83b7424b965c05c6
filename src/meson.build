libraries = [
  cc.find_library('m'),
  dependency('sqlite3', version: '>= 3.31'),
  dependency('jansson'),
  dependency('threads'),
  dependency('yaml-0.1'),
]

embed = generator(
  find_program('../scripts/embed'),
  output: '@PLAINNAME@.h',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

subdir('base')
subdir('wire')
subdir('model')
subdir('runtimes')
subdir('os')
subdir('logs')
subdir('capture')
subdir('recording')
subdir('input')
subdir('analysis')
subdir('compare')
subdir('bench')
subdir('output')
subdir('recorder')
subdir('cli')

core_library = static_library(
  'core',
  base_sources,
  wire_sources,
  model_sources,
  runtimes_sources,
  os_sources,
  logs_sources,
  capture_sources,
  recording_sources,
  input_sources,
  analysis_sources,
  compare_sources,
  bench_sources,
  output_sources,
  recorder_sources,
  include_directories: includes,
  dependencies: libraries,
)
core = declare_dependency(link_with: core_library, include_directories: includes, dependencies: libraries)
