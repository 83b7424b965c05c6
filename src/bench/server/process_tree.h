/* Figures of a process together with all its descendants. Each is UNMEASURED if it is gone. */
#pragma once

#include <sys/types.h>

#include "model/measure.h"

int64_t process_tree_pss_bytes(pid_t root);
/* With the children that have ended, whose time the kernel counts in steps of 10 ms. */
int64_t process_tree_cpu_ns(pid_t root);
/* No thread is running, or waiting for a core. */
bool process_tree_is_idle(pid_t root);
