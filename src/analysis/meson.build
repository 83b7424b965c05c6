analysis_sources = files(
  'moment.c',
  'notes.c',
  'selection.c',
  'summary.c',
  'gc/downsample.c',
  'gc/figures.c',
  'gc/percentile.c',
  'gc/safepoint_figures.c',
  'gc/utilisation.c',
  'live/live_stats.c',
  'live/live_totals.c',
  'profile/profile.c',
)
