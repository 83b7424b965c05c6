output_sources = files(
  'annotate.c',
  'causes.c',
  'collection_rows.c',
  'comparison_data.c',
  'comparison_notes.c',
  'comparison_text.c',
  'csv.c',
  'document.c',
  'label.c',
  'markdown.c',
  'profile_json.c',
  'profile_text.c',
  'report_causes.c',
  'report_json.c',
  'report_notes.c',
  'report_runtime.c',
  'report_stops.c',
  'report_text.c',
  'running_metrics.c',
  'running_text.c',
  'table.c',
)

subdir('export')

subdir('html')
