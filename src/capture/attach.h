/* Starts recording a process that is already running. */
#pragma once

#include "capture/capture.h"
#include "os/ptrace/remote.h"

enum attach_way { ATTACH_ANY_WAY, ATTACH_BY_AGENT, ATTACH_BY_PROBES };

struct attach_options {
	enum attach_way way;
	bool may_be_starting; /* Wait a moment for the process to start a runtime. */
	bool only_if_started; /* Fail with ENOEXEC, and do not wait, if it is still starting one. */
	void (*tell)(pid_t pid, const char *news); /* What the user should know beforehand. */
};

/*
 * Adds a feed to the capture. The attach may finish or fail later: see capture_is_ready and
 * capture_take_failure. The error's code is ENOEXEC if the process runs no runtime that we know,
 * and ESRCH if it is gone.
 */
[[nodiscard]] struct error *attach(struct capture *capture, pid_t pid,
				   const struct attach_options *options);
