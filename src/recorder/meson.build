recorder_sources = files(
  'attach.c',
  'launch.c',
  'listen_address.c',
  'live_line.c',
  'memory_sampler.c',
  'metrics_file.c',
  'observer.c',
  'pace.c',
  'recorder.c',
  'recording_file.c',
  'settings_reader.c',
)

microhttpd = dependency('libmicrohttpd', version: '>= 0.9.71', required: get_option('listen'))
if microhttpd.found()
  recorder_sources += files('metrics_server.c')
  libraries += microhttpd
else
  recorder_sources += files('metrics_server_missing.c')
endif
