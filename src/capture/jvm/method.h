/* The parts of the JVM's capture method. capture/method.h says what each must do. */
#pragma once

#include "capture/method.h"

/* Never fails: a JVM that cannot be recorded gets a note, and the command runs all the same. */
[[nodiscard]] struct error *jvm_instrument(struct capture *capture, struct command *command,
					   const char *program);
[[nodiscard]] struct error *jvm_attach(struct capture *capture, struct remote *remote,
				       const struct attach_options *options);
