# The program as one file, which loads no library and so runs on any Linux.
#
# pkg-config is not asked for the libraries: it names all that each of them could need, such as
# libxml2 with 30 MB of ICU, and Debian has no static p11-kit. The linker takes only what is called.
static_libraries = ['sqlite3', 'jansson', 'yaml', 'expat', 'protobuf-c']
static_libraries += ['archive', 'nettle', 'zstd', 'lz4', 'lzma', 'bz2', 'z', 'm']
static_sources = files('host_modules.c', 'utf16.c')
static_arguments = [
  '-static-pie',
  '-Wl,-z,now,--gc-sections',
  '-Wl,--wrap=dlopen,--wrap=iconv_open,--wrap=iconv,--wrap=iconv_close',
  # packaging/build finds the licences from this.
  '-Wl,-Map=pausewatch.map',
]

if libbpf.found()
  static_libraries += ['bpf', 'elf']
endif
if libdw.found()
  static_libraries += ['dw', 'elf']
endif

# Debian's libmicrohttpd can speak HTTPS, which we never ask of it. Its calls of GnuTLS get a dead end.
if microhttpd.found()
  static_libraries += 'microhttpd'
  static_sources += files('../../src/recorder/http_module.c', 'without_tls.c')
  archive = run_command(cc.cmd_array(), '-print-file-name=libmicrohttpd.a', check: true)
  imports = run_command(find_program('nm'), '-uj', archive.stdout().strip(), check: true)
  foreach name : imports.stdout().split()
    if name.startswith('gnutls_')
      target = name.startswith('gnutls_global_') ? 'tls_needs_no_setup' : 'abort'
      static_arguments += '-Wl,--defsym=@0@=@1@'.format(name, target)
    endif
  endforeach
endif

static_arguments += '-Wl,--start-group'
foreach name : static_libraries
  static_arguments += '-l' + name
endforeach
static_arguments += '-Wl,--end-group'

static_settings = {
  'sources': static_sources,
  'objects': core_library.extract_all_objects(recursive: false),
  'dependencies': core.partial_dependency(compile_args: true, includes: true),
  'link_args': static_arguments,
}

# packaging/build names the tarball and the gem by these.
configure_file(
  output: 'version-and-cpu',
  command: ['echo', meson.project_version(), host_machine.cpu_family()],
  capture: true,
)
