output_sources = files(
  'comparison/data.c',
  'comparison/notes.c',
  'comparison/text.c',
  'format/csv.c',
  'format/document.c',
  'format/label.c',
  'format/markdown.c',
  'format/table.c',
  'live/metrics.c',
  'live/text.c',
  'profile/annotate.c',
  'profile/json.c',
  'profile/text.c',
  'report/cause_rows.c',
  'report/collection_rows.c',
  'report/json.c',
  'report/notes.c',
  'report/runtime.c',
  'report/stops.c',
  'report/text.c',
)

subdir('export')

subdir('html')
