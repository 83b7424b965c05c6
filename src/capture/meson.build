capture_sources = files(
  'agent_libc.c',
  'attach.c',
  'capture.c',
  'instrument.c',
  'log_follower.c',
  'resources.c',
  'snapshot.c',
  'source_keeper.c',
  'table.c',
  'timeline.c',
  'attribution/attribution.c',
  'attribution/gc_charges.c',
  'attribution/live_samples.c',
  'ghc/launch.c',
  'ghc/link_info.c',
  'ghc/relay.c',
  'jvm/agent.c',
  'jvm/attach.c',
  'jvm/control.c',
  'jvm/gc_log.c',
  'jvm/launch.c',
  'jvm/launcher.c',
  'jvm/method.c',
  'jvm/options.c',
  'jvm/title.c',
  'native/code_map.c',
  'native/native_events.c',
  'native/unwind.c',
  'rings/doorbell.c',
  'rings/listener.c',
  'rings/profile_events.c',
  'rings/request_events.c',
  'rings/ring_link.c',
  'rings/target.c',
  'ruby/blind_spots.c',
  'ruby/decoder.c',
  'ruby/events.c',
  'ruby/heaps.c',
  'ruby/image.c',
  'ruby/launch.c',
  'ruby/method.c',
  'ruby/probes/pairing.c',
)

if can_inject
  capture_sources += files(
    'ruby/agent_copies.c',
    'ruby/attach.c',
    'ruby/heap_request.c',
    'ruby/heap_transfer.c',
    'ruby/injection.c',
    'ruby/stub_x86_64.S',
  )
else
  capture_sources += files('ruby/no_injection.c')
endif

libbpf = dependency('libbpf', version: '>= 1.0', required: get_option('probes'))
bpf_compiler = find_program('clang', required: get_option('probes'), native: true)
if libbpf.found() and bpf_compiler.found()
  multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: false).stdout().strip()
  headers = meson.get_external_property('sys_root', '') + '/usr/include'
  bpf_processor = host_machine.cpu_family() == 'x86_64' ? 'x86' : 'arm64'
  bpf_object = custom_target(
    input: 'ruby/probes/probes.bpf.c',
    output: 'probes.bpf.o',
    depend_files: 'ruby/probes/event.h',
    command: [
      bpf_compiler,
      ['-target', 'bpf', '-O2', '-g', '-Wall', '-D__TARGET_ARCH_' + bpf_processor],
      ['-idirafter', headers / multiarch, '-idirafter', headers],
      ['-c', '@INPUT@', '-o', '@OUTPUT@'],
    ],
  )
  capture_sources += [files('ruby/probes/probes.c'), embed.process(bpf_object)]
  libraries += libbpf
else
  capture_sources += files('ruby/probes/missing.c')
endif

libdw = dependency('libdw', version: '>= 0.171', required: get_option('native'))
if libdw.found()
  capture_sources += files('native/binary.c', 'native/debug_info.c', 'native/symbol_table.c')
  libraries += [libdw, dependency('libelf')]
else
  capture_sources += files('native/missing.c')
endif
