recording_sources = files(
  'reader.c',
  'schema.c',
  'staging.c',
  'writer.c',
)
