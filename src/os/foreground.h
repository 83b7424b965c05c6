/*
 * Runs a command as though we were not there. It has our descriptors, terminal, process group and
 * signal state; signals sent to us reach it once, and when it stops for job control, so do we.
 */
#pragma once

#include <stdbool.h>

#include "os/spawn.h"

struct foreground;

/*
 * Blocks our signals for good, and points our stdin and stdout at /dev/null. With adopt_orphans,
 * daemons become our children, so that foreground_has_descendants counts them.
 */
[[nodiscard]] struct error *foreground_start(const struct command *command, bool adopt_orphans,
					     struct foreground **ret);
void foreground_destroy(struct foreground *foreground);
DEFINE_CLEANUP(struct foreground *, foreground_destroy)

/* Readable when there is something for foreground_service to do. */
int foreground_fd(const struct foreground *foreground);
void foreground_service(struct foreground *foreground);

/* Gives the status as waitpid does. */
bool foreground_has_ended(const struct foreground *foreground, int *status);
bool foreground_has_descendants(const struct foreground *foreground);

/* We were asked to end: by Ctrl-C at any time, or by another signal after the command's end. */
bool foreground_was_interrupted(const struct foreground *foreground);

/*
 * Ends us by the signal that ended the command, without a core dump. A shell loop stops at Ctrl-C
 * only if its child died of the signal, not if it exited with 130.
 */
void foreground_die_by(int signal_number);
