/* How far `bench` is, on stderr: a bar on a terminal, and otherwise a line now and then. */
#pragma once

#include "bench/bench_run.h"

void progress_show(const struct bench_run_progress *progress);
void progress_clear(void);
