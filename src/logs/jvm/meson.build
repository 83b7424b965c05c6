logs_sources += files('jdk8.c', 'unified.c')
