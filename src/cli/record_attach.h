/* `record -p PID`. */
#pragma once

#include "cli/recorder.h"
#include "collect/attach/attach.h"
#include "collect/procfs.h"

/* With options->follow_forks, the descendants that are running now are attached to as well. */
int record_attach(struct recorder *recorder, const struct pid_list *pids,
		  struct attach_options options);
