lowdown = find_program('lowdown', required: get_option('man'), native: true)
if lowdown.found()
  from_markdown = find_program('from-markdown')
  foreach page : ['pausewatch', 'annotate', 'bench', 'compare', 'export', 'ghc-stats', 'heap', 'record', 'report', 'tune']
    custom_target(
      input: '../docs/commands' / page + '.md',
      output: page == 'pausewatch' ? 'pausewatch.1' : f'pausewatch-@page@.1',
      command: [from_markdown, lowdown, meson.project_version(), '@INPUT@'],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endforeach
endif
