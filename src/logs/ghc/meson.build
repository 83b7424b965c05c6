logs_sources += files('eventlog.c', 'eventlog_stream.c', 'text.c')
