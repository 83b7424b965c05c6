/* `record -p PID`. */
#pragma once

#include "capture/attach.h"
#include "os/procfs.h"
#include "recorder/recorder.h"

/*
 * Records until the processes end, the recorder stops, or SIGINT, SIGTERM or SIGHUP comes, and then
 * finishes the recorder. With request.follow_forks it attaches to the running descendants as well.
 * An error means that recording never began.
 */
[[nodiscard]] struct error *recorder_attach(struct recorder *recorder, const struct pid_list *pids,
					    struct attach_options options);
