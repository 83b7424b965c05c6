base_sources = files(
  'dictionary.c',
  'error.c',
  'file.c',
  'json.c',
  'memory.c',
  'quantity.c',
  'source_file.c',
  'spill.c',
  'text.c',
)
