recorder_sources = files(
  'attach.c',
  'exec_follower.c',
  'family.c',
  'launch.c',
  'listen_address.c',
  'live_line.c',
  'memory_sampler.c',
  'metrics_file.c',
  'metrics_server.c',
  'observer.c',
  'pace.c',
  'recorder.c',
  'recording_file.c',
  'settings_reader.c',
)

microhttpd = dependency('libmicrohttpd', version: '>= 0.9.71', required: get_option('listen'))
config.set10('HAS_HTTP_MODULE', microhttpd.found())
libraries += dependency('dl')
