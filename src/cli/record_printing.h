/* What `record` prints, all of it on stderr. */
#pragma once

#include "recorder/recorder.h"

/* It reads the options as it prints, so they may be filled in later. */
struct observer record_printer(struct recorder_options *options);

void record_print_attach_news(pid_t pid, const char *news);
