#pragma once

#include "capture/timeline.h"

/* Sends the GC flags on a running process's command line, and in its environment, as counters. */
void settings_send(const struct timeline *timeline, const struct process *process);
