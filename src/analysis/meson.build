analysis_sources = files(
  'comparison.c',
  'figures.c',
  'metrics.c',
  'moment.c',
  'percentile.c',
  'pulse.c',
  'results.c',
  'selection.c',
  'statistics.c',
  'summary.c',
  'suspicions.c',
  'utilisation.c',
)
