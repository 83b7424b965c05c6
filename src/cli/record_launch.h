/* `record -- COMMAND`. */
#pragma once

#include "cli/recorder.h"

/* Returns the command's exit status. If a signal ended the command, it ends us the same way. */
int record_launch(struct recorder *recorder, char *const *words, bool wait_all);
