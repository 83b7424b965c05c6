/* Changes a command so that whatever supported runtime it starts reports to a capture. */
#pragma once

#include "capture/capture.h"
#include "os/spawn.h"

[[nodiscard]] struct error *instrument(struct capture *capture, struct command *command);

/* One for each runtime. `program` is the file that the command runs. */
[[nodiscard]] struct error *ruby_instrument(struct capture *capture, struct command *command);
void jvm_instrument(struct capture *capture, struct command *command);
bool ghc_built(const char *program);
void ghc_instrument(struct capture *capture, struct command *command, const char *program);
