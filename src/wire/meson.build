wire_sources = files(
  'request.c',
  'ring.c',
  'ring_reader.c',
)
