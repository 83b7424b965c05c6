/* Starts recording a process that is already running. */
#pragma once

#include "capture/capture.h"
#include "os/ptrace/remote.h"

enum attach_way { ATTACH_ANY_WAY, ATTACH_BY_AGENT, ATTACH_BY_PROBES };

struct attach_options {
	enum attach_way way;
	bool follow_forks;
	bool may_be_starting; /* Give it a moment to become a runtime. */
	unsigned sample_hz;
	void (*tell)(pid_t pid, const char *news); /* What the user should know beforehand. */
};

/*
 * Adds a feed to the capture, which says when it is ready, or has failed after all. The
 * error's code is ENOEXEC if the process is no runtime that we know, and ESRCH if it is gone.
 */
[[nodiscard]] struct error *attach(struct capture *capture, pid_t pid,
				   const struct attach_options *options);

/* The ways. Each takes over *remote if it succeeds. A refusal of ptrace has the code EPERM. */
[[nodiscard]] struct error *ruby_attach(struct capture *capture, struct remote *remote,
					const struct attach_options *options);
[[nodiscard]] struct error *probes_attach(struct capture *capture, struct remote *remote);
