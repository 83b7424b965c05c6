bench_sources = files(
  'contestant.c',
  'harness_link.c',
  'job.c',
  'recorded_run.c',
  'results_reader.c',
  'results_schema.c',
  'results_writer.c',
  'round.c',
  'ruby_bench.c',
  'side.c',
  'tally.c',
  'tournament.c',
)
