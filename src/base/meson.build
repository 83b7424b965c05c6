base_sources = files(
  'dictionary.c',
  'error.c',
  'file.c',
  'json.c',
  'json_outline.c',
  'memory.c',
  'quantity.c',
  'source_file.c',
  'spill.c',
  'staged_file.c',
  'temporary.c',
  'text.c',
)
