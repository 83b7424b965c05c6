/* `record -- COMMAND`. */
#pragma once

#include "recorder/recorder.h"

struct launch_outcome {
	bool cannot_run; /* The error is about the command itself, and its code is exec's errno. */
	int wait_status; /* As waitpid gives it, if there is no error. */
};

/* Runs the command in the foreground (see os/foreground.h), and finishes the recorder. */
[[nodiscard]] struct error *recorder_launch(struct recorder *recorder, char *const *words,
					    bool wait_all, struct launch_outcome *outcome);
