/* The progress of `bench` and `tune` on stderr: a bar on a terminal, else an occasional line. */
#pragma once

#include "bench/tune/tune.h"

void progress_show(const struct bench_run_progress *progress);
void progress_show_tuning(const struct tune_progress *progress);
/* Prints a message in place of the bar. */
void progress_warn(const char *text);
void progress_clear(void);
