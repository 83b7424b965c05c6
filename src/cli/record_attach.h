/* `record -p PID`. */
#pragma once

#include "capture/attach.h"
#include "cli/recorder.h"
#include "os/procfs.h"

/* With options->follow_forks, the descendants that are running now are attached to as well. */
int record_attach(struct recorder *recorder, const struct pid_list *pids,
		  struct attach_options options);
