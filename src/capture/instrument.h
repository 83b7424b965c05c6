/* Changes a command so that whatever supported runtime it starts reports to a collector. */
#pragma once

#include "capture/capture.h"
#include "os/spawn.h"

[[nodiscard]] struct error *instrument(struct collector *collector, struct command *command);

/* One for each runtime. `program` is the file that the command runs. */
[[nodiscard]] struct error *ruby_instrument(struct collector *collector, struct command *command);
void jvm_instrument(struct collector *collector, struct command *command);
bool ghc_built(const char *program);
void ghc_instrument(struct collector *collector, struct command *command, const char *program);
