/* Puts the stub and a request into a running Ruby, and arms its threads. */
#pragma once

#include "capture/ruby/image.h"
#include "os/ptrace/tracee.h"
#include "wire/ruby_heap.h"

/* Each agent has a stub of its own, so a request to one never displaces a request to the other. */
struct injected_agent {
	const char *stub_name, *file_name, *entry_name;
	const char *loaded_name; /* Of its memfd in the target. */
	/*
	 * The dynamic loader identifies a library by its path. So each agent spells /proc/self/fd
	 * in its own way, and differently from a program that loads a library from there.
	 */
	const char *fd_folder;
};

struct injection {
	const struct remote *remote;
	struct ruby_image image;
	struct borrowed_code code;
	const struct injected_agent *agent;
	union {
		struct wire_request request; /* The larger. */
		struct heap_request heap_request;
	};
	char *agent_bytes;
	size_t agent_size;
	bool needs_socket; /* It is in another network namespace. */
	/* Takes a socket that was made there, before the agent can run. */
	struct error *(*listen_on)(void *context, int socket_fd);
	void *context;
	bool delivered;
};

/* Sets the agent, and looks for what an earlier injection of it has left in the process. */
void injection_choose_agent(struct injection *injection, const struct injected_agent *agent);

/*
 * Fills in `code`, and `agent_bytes`, which the caller frees. Fails for a process that is stopped,
 * or that an injected call would break.
 */
[[nodiscard]] struct error *injection_prepare(struct injection *injection);

enum arming { ARMING_NOT_RUBY, ARMING_ARMED };

/*
 * Stops the thread for a moment, and fails as tracee_hold does. The first call also delivers the
 * request.
 */
[[nodiscard]] struct error *injection_arm(struct injection *injection, pid_t thread,
					  enum arming *arming);

/*
 * Brings the armed main thread to a safe point, even from `sleep`, which then goes on. It fails as
 * tracee_hold does.
 */
[[nodiscard]] struct error *injection_wake_main_thread(const struct injection *injection);

enum job_state { JOB_WAITING, JOB_RUNNING, JOB_DONE, JOB_UNREADABLE };

enum job_state injection_job_state(const struct injection *injection);

bool injection_failed_to_load(const struct injection *injection);

/* Explains why no agent connected although the job ran. */
[[nodiscard]] struct error *injection_explain_silence(const struct injection *injection);
