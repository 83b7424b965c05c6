fs.copyfile('harness.rb', install: true, install_dir: resource_dir / 'harness')
