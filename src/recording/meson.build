recording_sources = files(
  'copy.c',
  'database.c',
  'reader.c',
  'schema.c',
  'staging.c',
  'writer.c',
)
