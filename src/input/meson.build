input_sources = files(
  'event_files.c',
  'input.c',
)
