logs_sources += files('decorators.c', 'fields.c', 'jdk8.c', 'tracker.c', 'unified.c')
