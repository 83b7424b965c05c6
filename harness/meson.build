foreach file : ['harness.rb', 'pausewatch_bytes.rb', 'pausewatch_jit_stats.rb', 'pausewatch_ractors.rb']
  fs.copyfile(file, install: true, install_dir: resource_dir / 'harness')
endforeach
