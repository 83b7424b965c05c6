logs_sources += files('eventlog.c', 'eventlog_stream.c', 'text.c')
logs_sources += files('closing.c', 'one_line.c', 'rows.c', 'statistics.c')
