/* Puts the stub and a request into a running Ruby, and arms its threads. */
#pragma once

#include "capture/ruby/image.h"

struct injection {
	const struct remote *remote;
	struct ruby_image image;
	struct wire_request request;
	char *agent_bytes;
	size_t agent_size;
	bool needs_socket; /* It is in another network namespace. */
	/* Takes a socket that was made there, before the agent can run. */
	struct error *(*listen_on)(void *context, int socket_fd);
	void *context;
	bool delivered;
};

enum arming { ARMING_NOT_RUBY, ARMING_ARMED };

/*
 * Stops the thread for a moment, and fails as tracee_hold does. The first call also delivers the
 * request.
 */
[[nodiscard]] struct error *injection_arm(struct injection *injection, pid_t thread,
					  enum arming *arming);

enum job_state { JOB_WAITING, JOB_RUNNING, JOB_DONE, JOB_UNREADABLE };

enum job_state injection_job_state(const struct injection *injection);

bool injection_failed_to_load(const struct injection *injection);

/* Explains why no agent connected although the job ran. */
[[nodiscard]] struct error *injection_explain_silence(const struct injection *injection);
