/* Starts recording a process that is already running. */
#pragma once

#include "capture/capture.h"
#include "os/ptrace/remote.h"

enum attach_way { ATTACH_ANY_WAY, ATTACH_BY_AGENT, ATTACH_BY_PROBES };

struct attach_options {
	enum attach_way way;
	bool may_be_starting; /* Give it a moment to become a runtime. */
	void (*tell)(pid_t pid, const char *news); /* What the user should know beforehand. */
};

/*
 * Adds a feed to the capture, which says when it is ready, or has failed after all. The
 * error's code is ENOEXEC if the process is no runtime that we know, and ESRCH if it is gone.
 */
[[nodiscard]] struct error *attach(struct capture *capture, pid_t pid,
				   const struct attach_options *options);
