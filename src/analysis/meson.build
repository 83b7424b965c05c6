analysis_sources = files(
  'figures.c',
  'moment.c',
  'percentile.c',
  'selection.c',
  'summary.c',
  'utilisation.c',
)
