/* Changes a command so that whatever supported runtime it starts reports to a capture. */
#pragma once

#include "capture/capture.h"
#include "os/spawn.h"

[[nodiscard]] struct error *instrument(struct capture *capture, struct command *command);
