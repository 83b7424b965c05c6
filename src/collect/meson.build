collect_sources = files(
  'collector.c',
  'environment.c',
  'file_rights.c',
  'foreground.c',
  'instrument.c',
  'listener.c',
  'log_follower.c',
  'procfs.c',
  'profile_events.c',
  'resources.c',
  'ring_link.c',
  'signal_witness.c',
  'source_keeper.c',
  'spawn.c',
  'target.c',
  'timeline.c',
)

if host_machine.cpu_family() != 'x86_64'
  error('there is no attach/processor_@0@.c or ruby/stub_@0@.S yet'.format(host_machine.cpu_family()))
endif
collect_sources += files(
  'attach/attach.c',
  'attach/processor_x86_64.c',
  'attach/refusal.c',
  'attach/remote.c',
  'attach/stack_room.c',
  'attach/symbols.c',
  'attach/tracee.c',
  'ghc/launch.c',
  'ghc/link_info.c',
  'ghc/relay.c',
  'jvm/agent.c',
  'jvm/control.c',
  'jvm/gc_log.c',
  'jvm/launch.c',
  'jvm/launcher.c',
  'jvm/options.c',
  'jvm/title.c',
  'probes/pairing.c',
  'ruby/attach.c',
  'ruby/blind_spots.c',
  'ruby/events.c',
  'ruby/image.c',
  'ruby/injection.c',
  'ruby/launch.c',
  'ruby/stub_x86_64.S',
)

libbpf = dependency('libbpf', version: '>= 1.0', required: get_option('probes'))
bpf_compiler = find_program('clang', required: get_option('probes'), native: true)
if libbpf.found() and bpf_compiler.found()
  multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: false).stdout().strip()
  bpf_object = custom_target(
    input: 'probes/probes.bpf.c',
    output: 'probes.bpf.o',
    depend_files: 'probes/event.h',
    command: [
      bpf_compiler,
      ['-target', 'bpf', '-O2', '-g', '-Wall', '-D__TARGET_ARCH_x86'],
      ['-idirafter', '/usr/include' / multiarch],
      ['-c', '@INPUT@', '-o', '@OUTPUT@'],
    ],
  )
  collect_sources += [files('probes/probes.c'), embed.process(bpf_object)]
  libraries += libbpf
else
  collect_sources += files('probes/missing.c')
endif
