model_sources = files(
  'collector_part.c',
  'heap_graph.c',
  'model.c',
  'sink.c',
  'weights.c',
)
