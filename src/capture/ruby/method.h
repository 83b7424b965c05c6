/* The parts of CRuby's capture method. capture/method.h says what each must do. */
#pragma once

#include "capture/method.h"

[[nodiscard]] struct error *ruby_instrument(struct capture *capture, struct command *command,
					    const char *program);
[[nodiscard]] struct error *ruby_attach(struct capture *capture, struct remote *remote,
					const struct attach_options *options);
[[nodiscard]] struct error *probes_attach(struct capture *capture, struct remote *remote);
[[nodiscard]] struct error *ruby_take_snapshot(struct remote *remote,
					       const struct snapshot_limits *limits,
					       struct snapshot_file *file);

extern const struct decoder_type ruby_decoder_type;
