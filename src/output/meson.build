output_sources = files(
  'causes.c',
  'collection_rows.c',
  'comparison_data.c',
  'comparison_notes.c',
  'comparison_text.c',
  'csv.c',
  'document.c',
  'label.c',
  'report_json.c',
  'report_notes.c',
  'report_runtime.c',
  'report_text.c',
)
