/* What is where in a running Ruby. */
#pragma once

#include "capture/ruby/stub.h"
#include "os/ptrace/remote.h"

struct ruby_image {
	char version[32], description[160];
	struct stub_functions functions;
	uintptr_t stub, agent_entry; /* From an earlier injection; 0 if there was none. */
	bool booted;
};

/* Fails with the code ENOEXEC if it is not a CRuby, and EPERM if we may not look. */
[[nodiscard]] struct error *ruby_image_find(const struct remote *remote, struct ruby_image *image);
