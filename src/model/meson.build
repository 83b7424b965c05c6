model_sources = files(
  'collector_part.c',
  'model.c',
  'sink.c',
  'weights.c',
)
