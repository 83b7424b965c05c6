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
    'flame_data.c',
    'markup.c',
    'page.c',
    'report_page.c',
    'timeline_data.c',
  ),
  embed.process(
    dygraphs,
    'chart.js',
    'comparison.js',
    'elements.js',
    'main.js',
    'page.css',
    'page.html',
    'profile.js',
    'report.js',
    'timeline.js',
    'tuning.js',
  ),
]
