project(
  'pausewatch',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu2x', 'buildtype=debugoptimized', 'warning_level=2', 'b_lundef=false'],
)

fs = import('fs')
cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wno-format-zero-length',
    '-Wno-format-extra-args',
  ),
  language: 'c',
)

# The binary finds these files from its own location, so an installed tree can be moved.
resource_dir = get_option('libdir') / 'pausewatch'
full_bindir = get_option('prefix') / get_option('bindir')
full_resource_dir = get_option('prefix') / resource_dir
relative_to = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to']
resources_from_bindir = run_command(relative_to, full_bindir, full_resource_dir, check: true)
bindir_from_resources = run_command(relative_to, full_resource_dir, full_bindir, check: true)

config = configuration_data()
config.set_quoted('PAUSEWATCH_VERSION', meson.project_version())
config.set_quoted('RESOURCES_FROM_BINDIR', resources_from_bindir.stdout().strip())
config.set_quoted('BINDIR_FROM_RESOURCES', bindir_from_resources.stdout().strip())

includes = include_directories('.', 'src')
subdir('agents')
subdir('src')
configure_file(output: 'config.h', configuration: config)

# These targets are declared here so that they land side by side at the top of the build folder.
if get_option('static')
  subdir('packaging/static')
  pausewatch = executable('pausewatch', cli_sources, kwargs: static_settings, install: true)
else
  pausewatch = executable('pausewatch', cli_sources, dependencies: core, install: true)
endif

if microhttpd.found() and not get_option('static')
  shared_module(
    'pausewatch_http',
    'src/recorder/http_module.c',
    name_prefix: '',
    include_directories: includes,
    dependencies: microhttpd,
    install: true,
    install_dir: resource_dir,
  )
endif

shared_module(
  'pausewatch_ruby',
  ruby_agent_sources,
  name_prefix: '',
  kwargs: agent_settings,
)
shared_module('pausewatch_malloc_counter', malloc_counter_sources, name_prefix: '', kwargs: agent_settings)
shared_module('pausewatch_ruby_heap', ruby_heap_agent_sources, name_prefix: '', kwargs: agent_settings)
shared_module('pausewatch_jvm', jvm_agent_sources, dependencies: jvmti, kwargs: agent_settings)
fs.copyfile('agents/ruby/loader.rb', 'pausewatch_loader.rb', install: true, install_dir: resource_dir)

install_subdir('examples/production', install_dir: get_option('datadir') / 'pausewatch')

subdir('completions')
subdir('harness')
subdir('man')
if get_option('tests').allowed()
  subdir('tests')
endif
