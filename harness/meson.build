configure_file(
  input: 'harness.rb',
  output: 'harness.rb',
  copy: true,
  install_dir: resource_dir / 'harness',
)
