output_sources = files(
  'causes.c',
  'collection_rows.c',
  'csv.c',
  'document.c',
  'label.c',
  'report_json.c',
  'report_notes.c',
  'report_text.c',
)
