cli_sources = files(
  'cli.c',
  'destination.c',
  'inputs.c',
  'main.c',
  'record.c',
  'record_launch.c',
  'recorder.c',
  'report.c',
  'selection_options.c',
)
