wire_sources = files(
  'ring.c',
  'ring_reader.c',
)
