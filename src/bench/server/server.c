#include "bench/server/server.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/server/loopback.h"
#include "bench/server/process_tree.h"
#include "bench/server/proxy.h"
#include "bench/side.h"
#include "os/environment.h"

/* The wait is bounded, since a JIT compiler or a background job may never become idle. */
#define LONGEST_WAIT_FOR_IDLE_NS NS_PER_S
#define LONGEST_EXIT_NS (5 * NS_PER_S)
/* A server that answers with errors can look very fast, so more than this share is a failure. */
#define MOST_ERROR_SHARE 0.01

struct server {
	struct server_host host;
	pid_t pid;
	int port, proxy_port;
	struct proxy *proxy;
	struct job *load;
	bool load_failed, other_protocol;
	ARRAY(int64_t) request_ns; /* After warm-up. */
	int64_t peak_pss_bytes;
};

static void put_port_in(const struct strings *texts, const char *port)
{
	ARRAY_FOR_EACH(text, *texts)
		for (const char *mark; (mark = strstr(*text, SIDE_PORT_MARK));) {
			CLEANUP_FREE char *before = *text;

			*text = must_format("%.*s%s%s", (int)(mark - before), before, port,
					    mark + strlen(SIDE_PORT_MARK));
		}
}

struct error *server_create(struct server_host host, struct command *command, struct server **ret)
{
	struct server *server = must_calloc(1, sizeof(*server));

	*ret = server;
	server->host = host;
	server->peak_pss_bytes = UNMEASURED;

	/* It is held until the proxy has its own port, so that the two differ. */
	CLEANUP_CLOSE int holder = loopback_listen(&server->port);
	if (holder < 0)
		return error_from_errno("cannot find a free port on 127.0.0.1");

	CLEANUP_FREE char *port = must_format("%d", server->port);
	put_port_in(&command->words, port);
	put_port_in(&command->environment, port);
	environment_set(&command->environment, "PORT", port);
	return proxy_create(server->port, &server->proxy_port, &server->proxy);
}

void server_destroy(struct server *server)
{
	if (!server)
		return;
	job_destroy(server->load);
	proxy_destroy(server->proxy);
	free(server->request_ns.items);
	free(server);
}

static bool answers(int port)
{
	CLEANUP_CLOSE int fd = loopback_connect(port);
	struct pollfd watched = { .fd = fd, .events = POLLOUT };

	return fd >= 0 && poll(&watched, 1, 100) == 1 && watched.revents == POLLOUT;
}

/* A server that was stopped in the middle of a pause would seem to pause for a whole turn. */
static struct error *wait_until_idle(const struct server *server)
{
	int64_t deadline_ns = monotonic_ns() + LONGEST_WAIT_FOR_IDLE_NS;
	struct error *err = NULL;

	while (!err && !process_tree_is_idle(server->pid) && monotonic_ns() < deadline_ns)
		err = server->host.wait(server->host.context);
	return err;
}

struct error *server_await_ready(struct server *server, pid_t pid)
{
	int64_t deadline_ns = monotonic_ns() + server->host.timeout_ns;

	server->pid = pid;
	while (!answers(server->port)) {
		struct error *err = server->host.wait(server->host.context);

		if (err)
			return err;
		if (monotonic_ns() > deadline_ns)
			return error_new(
				"it did not answer within %g s; it must listen on 127.0.0.1, "
				"at the port in $PORT",
				(double)server->host.timeout_ns / NS_PER_S);
	}
	return wait_until_idle(server);
}

static struct error *start_load(struct server *server)
{
	CLEANUP(command_deinit) struct command command = { 0 };
	CLEANUP_FREE char *port = must_format("%d", server->proxy_port);

	strings_add(&command.words, "/bin/sh");
	strings_add(&command.words, "-c");
	strings_add(&command.words, server->host.load);
	strings_add_all(&command.environment, environ);
	environment_set(&command.environment, "PORT", port);
	job_destroy(TAKE(server->load));
	return job_start(&command, server->host.signal_mask, &server->load)
		       ?: proxy_start(server->proxy);
}

static struct error *await_load(struct server *server, struct job_outcome *ret)
{
	int64_t deadline_ns = monotonic_ns() + server->host.timeout_ns;
	const struct job_outcome *outcome;

	while (!(outcome = job_service(server->load))) {
		struct error *err = server->host.wait(server->host.context);

		if (err)
			return err;
		if (monotonic_ns() > deadline_ns)
			return error_new("the load timed out after %g s; --timeout allows more",
					 (double)server->host.timeout_ns / NS_PER_S);
	}
	*ret = *outcome;
	return NULL;
}

static struct error *check_turn(struct server *server, int status,
				const struct proxy_traffic *traffic)
{
	size_t requests = traffic->request_ns.count;

	server->load_failed = status || !requests;
	if (WIFSIGNALED(status))
		return error_new("the load was killed by signal %d", WTERMSIG(status));
	if (status)
		return error_new("the load exited with status %d", WEXITSTATUS(status));
	if (!requests)
		return error_new(
			"the load got no answer from 127.0.0.1:$PORT; put --load in single "
			"quotes, so that your shell leaves $PORT alone");
	if (!traffic->other_protocol &&
	    (double)traffic->server_errors > MOST_ERROR_SHARE * (double)requests)
		return error_new("it answered %zu of %zu requests with a status of 500 or more",
				 traffic->server_errors, requests);
	return NULL;
}

struct error *server_iterate(struct server *server, bool is_warmup, struct iteration *iteration,
			     struct iteration_span *span)
{
	int64_t cpu_before_ns = process_tree_cpu_ns(server->pid);
	struct job_outcome outcome = { 0 };
	struct proxy_traffic traffic;

	span->start_ns = monotonic_ns();

	struct error *err = start_load(server) ?: await_load(server, &outcome);
	CLEANUP(error_freep) struct error *proxy_err = proxy_stop(server->proxy, &traffic);
	CLEANUP_FREE int64_t *request_ns = traffic.request_ns.items;
	err = err ?: wait_until_idle(server) ?: TAKE(proxy_err) ?: check_turn(server, outcome.status, &traffic);
	if (err)
		return err;

	span->end_ns = monotonic_ns();
	*iteration = iteration_unmeasured();
	iteration->values[FIELD_TIME_MS] = ms_or_nan(outcome.end_ns - outcome.start_ns);
	iteration->values[FIELD_TIME_CPU_MS] =
		ms_or_nan(measure_difference(process_tree_cpu_ns(server->pid), cpu_before_ns));
	server->peak_pss_bytes =
		measure_max(server->peak_pss_bytes, process_tree_pss_bytes(server->pid));
	server->other_protocol |= traffic.other_protocol;
	for (size_t i = 0; !is_warmup && i < traffic.request_ns.count; i++)
		*ARRAY_PUSH(server->request_ns) = request_ns[i];
	return NULL;
}

static int compare_times(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

/* By the nearest rank. It is unknown unless there are enough requests for one to lie above it. */
static double percentile_ms(const struct server *server, size_t percent)
{
	size_t count = server->request_ns.count, rank = (count * percent + 99) / 100;

	return rank < count ? ms_or_nan(server->request_ns.items[rank - 1]) : NAN;
}

void server_finish(struct server *server, struct run *run)
{
	int64_t deadline_ns = monotonic_ns() + LONGEST_EXIT_NS;

	run->is_server = true;
	run->server =
		(struct server_figures){ NAN, NAN, NAN, count_or_nan(server->peak_pss_bytes) };
	if (!server->other_protocol && server->request_ns.count) {
		qsort(server->request_ns.items, server->request_ns.count, sizeof(int64_t),
		      compare_times);
		run->server.requests = (double)server->request_ns.count;
		run->server.request_p50_ms = percentile_ms(server, 50);
		run->server.request_p99_ms = percentile_ms(server, 99);
	}
	/*
	 * SIGTERM lets it remove its pid file. The pid cannot be reused, since we have not reaped
	 * it.
	 */
	struct error *ended = server->host.wait(server->host.context);
	if (!ended)
		kill(server->pid, SIGTERM);
	while (!ended && monotonic_ns() < deadline_ns)
		ended = server->host.wait(server->host.context);
	error_free(ended);
}

int64_t server_peak_bytes(const struct server *server)
{
	return measure_max(0, server->peak_pss_bytes);
}

const char *server_load_stderr(const struct server *server)
{
	return server->load_failed ? job_stderr(server->load) : NULL;
}
