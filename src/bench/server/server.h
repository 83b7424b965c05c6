/*
 * A side that is a server. It is ready once its port answers, and an iteration is one run of the
 * load.
 */
#pragma once

#include "bench/iteration_gc.h"
#include "bench/job.h"

struct server;

struct server_host {
	const char *load; /* A command for sh. */
	const sigset_t *signal_mask;
	int64_t timeout_ns;
	/* Waits a moment. Fails if we are interrupted, or if the server has ended. */
	struct error *(*wait)(void *context);
	void *context;
};

/* Picks a port, and puts it in the command. Destroy *ret whatever the result. */
[[nodiscard]] struct error *server_create(struct server_host host, struct command *command,
					  struct server **ret);
void server_destroy(struct server *server);

[[nodiscard]] struct error *server_await_ready(struct server *server, pid_t pid);

/*
 * The span is on the monotonic clock. It goes on after the load until the server is idle, so that
 * it holds the GC that a server does between requests.
 */
[[nodiscard]] struct error *server_iterate(struct server *server, bool is_warmup,
					   struct iteration *iteration,
					   struct iteration_span *span);

/* Fills in run->server, and asks the server to exit. */
void server_finish(struct server *server, struct run *run);

/* The PSS of all its processes; 0 before its first iteration. */
int64_t server_peak_bytes(const struct server *server);

/* NULL unless the load command has failed. */
const char *server_load_stderr(const struct server *server);
