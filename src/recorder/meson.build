recorder_sources = files(
  'attach.c',
  'launch.c',
  'live_line.c',
  'memory_sampler.c',
  'metrics_file.c',
  'observer.c',
  'recorder.c',
  'recording_file.c',
  'settings_reader.c',
)
