/* Attaches to a process, and with --children to its descendants. */
#pragma once

#include "capture/attach.h"
#include "os/procfs.h"
#include "recorder/recorder.h"

/*
 * Adds each process that it looks at to *seen, and passes over children that are there already. A
 * child that cannot be recorded gets a note. The root may be no runtime, if a descendant is one.
 */
[[nodiscard]] struct error *attach_family(struct recorder *recorder, pid_t root,
					  struct pid_list *seen, struct attach_options options);
