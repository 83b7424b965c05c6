base_sources = files(
  'error.c',
  'file.c',
  'json.c',
  'memory.c',
  'quantity.c',
  'spill.c',
  'text.c',
)
