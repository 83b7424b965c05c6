scdoc = find_program('scdoc', required: get_option('man'), native: true)
if scdoc.found()
  foreach suffix : ['', '-annotate', '-bench', '-compare', '-export', '-ghc-stats', '-heap', '-record', '-report', '-tune']
    page = 'pausewatch' + suffix + '.1'
    custom_target(
      input: page + '.scd',
      output: page,
      command: scdoc,
      feed: true,
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endforeach
endif
