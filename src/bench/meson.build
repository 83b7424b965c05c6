bench_sources = files(
  'bench_run.c',
  'benchmark.c',
  'harness_link.c',
  'iteration_gc.c',
  'job.c',
  'round.c',
  'side.c',
  'side_process.c',
  'strays.c',
)
