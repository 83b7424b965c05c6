model_sources = files(
  'model.c',
  'sink.c',
  'weights.c',
)
