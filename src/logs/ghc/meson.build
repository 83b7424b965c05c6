logs_sources += files('eventlog.c', 'text.c')
