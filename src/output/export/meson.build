pprof_messages = custom_target(
  input: 'profile.proto',
  output: ['profile.pb-c.c', 'profile.pb-c.h'],
  command: [
    find_program('protoc-c', native: true),
    '--proto_path=@CURRENT_SOURCE_DIR@',
    '--c_out=@OUTDIR@',
    '@INPUT@',
  ],
)
libraries += [dependency('libprotobuf-c'), dependency('zlib')]
output_sources += [files('folded.c', 'pprof.c', 'stacks.c', 'trace.c'), pprof_messages]
