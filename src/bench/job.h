/* A measured process and all that it starts: one process group, which cannot outlive us. */
#pragma once

#include <signal.h>
#include <stdint.h>
#include <sys/types.h>

#include "os/spawn.h"

struct job;

struct job_outcome {
	int status; /* As from waitpid. */
	int64_t start_ns, end_ns; /* On the monotonic clock. */
	int64_t cpu_ns, peak_rss_bytes;
};

/*
 * Starts the command with /dev/null as stdin and stdout, and with the given signal mask, which must
 * outlive the job. On success the caller destroys *ret.
 */
[[nodiscard]] struct error *job_start(const struct command *command, const sigset_t *signal_mask,
				      struct job **ret);
/* Kills what remains of the process group. Accepts NULL. */
void job_destroy(struct job *job);

pid_t job_pid(const struct job *job);

/* Readable when it has written to stderr; -1 once that is closed. Its end raises SIGCHLD. */
int job_fd(const struct job *job);

/* Never blocks. Returns NULL while the process is running. */
const struct job_outcome *job_service(struct job *job);

void job_pause(const struct job *job, bool paused);

/* The last 4 kB of its stderr. The job owns the text. */
const char *job_stderr(const struct job *job);
