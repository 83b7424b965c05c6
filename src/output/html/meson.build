foreach path : [get_option('dygraphs'), get_option('dygraphs_licence')]
  if not fs.is_file(path)
    error(path, 'is missing: install libjs-dygraphs, or set -Ddygraphs and -Ddygraphs_licence')
  endif
endforeach

# The copies give the embedded arrays their names, whatever the originals are called.
dygraphs = [
  fs.copyfile(get_option('dygraphs'), 'dygraph.min.js'),
  fs.copyfile(get_option('dygraphs_licence'), 'dygraphs-licence'),
]

output_sources += [
  files(
    'comparison_page.c',
    'findings_card.c',
    'flame_data.c',
    'markup.c',
    'page.c',
    'process_summaries.c',
    'report_page.c',
    'report_tabs.c',
    'source_data.c',
    'timeline_data.c',
    'top_lines_cards.c',
  ),
  embed.process(
    dygraphs,
    'address.js',
    'call_tree.js',
    'chart.js',
    'charts.css',
    'comparison.js',
    'curves.js',
    'elements.js',
    'flame_graph.js',
    'main.js',
    'numbers.js',
    'page.css',
    'page.html',
    'pointer.js',
    'profile.js',
    'report.js',
    'source.js',
    'tables.js',
    'tabs.js',
    'time_axis.js',
    'timeline.js',
    'tuning.js',
  ),
]
