/* Gets a running Ruby to call the heap agent at a safe point. attach.c tells how arming works. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "capture/rings/listener.h"
#include "capture/ruby/heap_transfer.h"
#include "capture/ruby/injection.h"
#include "capture/ruby/method.h"
#include "os/procfs.h"

#define HEAP_STUB_NAME "pausewatch-heap-stub-1"
#define TRIES 5
#define WAKE_AFTER_NS (200 * NS_PER_MS)
#define LOOK_INTERVAL_MS 5

static const struct injected_agent heap_agent = { HEAP_STUB_NAME, "pausewatch_ruby_heap.so",
						  "pausewatch_snapshot", "pausewatch_ruby_heap.so",
						  "/proc/self/fd/." };

struct snapshot_call {
	struct remote *remote;
	struct injection injection;
	int listener;
	struct pid_list armed_threads;
};

static void snapshot_call_deinit(struct snapshot_call *call)
{
	closep(&call->listener);
	pid_list_deinit(&call->armed_threads);
	free(call->injection.agent_bytes);
}

/* The name is the process's own, so it also keeps a second pausewatch from the stub's mailbox. */
static struct error *listen_on(void *context, int socket_fd)
{
	struct snapshot_call *call = context;
	const struct heap_request *asked = &call->injection.heap_request;
	struct sockaddr_un name = { .sun_family = AF_UNIX };

	if (call->listener >= 0) {
		closep(&socket_fd);
		return NULL;
	}
	call->listener = socket_fd;
	memcpy(name.sun_path + 1, asked->socket_name, sizeof(asked->socket_name));
	if (bind(socket_fd, (struct sockaddr *)&name, sizeof(name)) == 0 &&
	    listen(socket_fd, SOMAXCONN) == 0)
		return NULL;
	if (errno == EADDRINUSE)
		return error_new("another pausewatch is taking one; wait for that");
	return error_from_errno("cannot listen for it");
}

/* A thread that is gone, or cannot be used just now, is no failure. */
static struct error *unless_transient(struct error *err)
{
	if (err && err->code != ESRCH && err->code != EAGAIN)
		return err;
	error_free(err);
	return NULL;
}

static struct error *arm_new_threads(struct snapshot_call *call)
{
	CLEANUP(pid_list_deinit) struct pid_list threads = { 0 };

	procfs_threads(call->remote->pid, &threads);
	ARRAY_FOR_EACH(thread, threads) {
		enum arming arming;

		if (pid_list_has(&call->armed_threads, *thread) ||
		    injection_job_state(&call->injection) != JOB_WAITING)
			continue;

		struct error *err = injection_arm(&call->injection, *thread, &arming);
		if (!err)
			*ARRAY_PUSH(call->armed_threads) = *thread;
		if ((err = unless_transient(err)))
			return err;
	}
	return NULL;
}

static struct error *await_agent(struct snapshot_call *call, int64_t timeout_ns, int *program)
{
	struct injection *injection = &call->injection;
	int64_t deadline_ns = monotonic_ns() + timeout_ns;
	int64_t wake_ns = monotonic_ns() + WAKE_AFTER_NS;
	pid_t pid = call->remote->pid, peer;
	struct error *err = arm_new_threads(call);

	while (!err) {
		poll(&(struct pollfd){ call->listener, POLLIN, 0 }, 1, LOOK_INTERVAL_MS);

		enum job_state job = injection_job_state(injection);
		/* The child of an earlier try may have been slow to connect. */
		while ((*program = heap_transfer_accept(call->listener, pid, &peer)) >= 0) {
			if (peer == pid)
				return NULL;
			close(*program);
		}
		if (job == JOB_UNREADABLE || procfs_has_ended(call->remote->pidfd))
			return error_new("it has ended or run exec");
		if (job == JOB_DONE)
			return injection_explain_silence(injection);
		if (monotonic_ns() > deadline_ns)
			return error_new(
				"it reached no safe point in time, as in a long call of a C "
				"function; --timeout allows more");
		if (job != JOB_WAITING || monotonic_ns() < wake_ns)
			continue;
		wake_ns = monotonic_ns() + 5 * WAKE_AFTER_NS;
		err = remote_read_mappings(call->remote) ?: arm_new_threads(call);
		if (!err && pid_list_has(&call->armed_threads, pid))
			err = unless_transient(injection_wake_main_thread(injection));
	}
	return err;
}

static struct error *try_once(struct snapshot_call *call, const struct snapshot_limits *limits,
			      struct snapshot_file *file)
{
	struct injection *injection = &call->injection;
	pid_t pid = call->remote->pid;
	CLEANUP_CLOSE int program = -1;

	injection->delivered = false;
	injection->needs_socket = call->listener < 0;
	call->armed_threads.count = 0;
	return await_agent(call, limits->timeout_ns, &program)
		       ?: snapshot_file_begin(file, pid, injection->image.description)
		       ?: heap_transfer(call->listener, program, call->remote, limits, file);
}

static struct error *find_image(struct injection *injection)
{
	struct error *err = ruby_image_find(injection->remote, &injection->image);

	if (err && err->code == ENOEXEC) {
		error_free(err);
		return error_new("it is not a CRuby; for a program that GHC built, run it with "
				 "+RTS -hT and name the .hp file");
	}
	injection_choose_agent(injection, &heap_agent);
	return err ?: injection->image.booted ? NULL : error_new("it is still starting; try again");
}

struct error *ruby_take_snapshot(struct remote *remote, const struct snapshot_limits *limits,
				 struct snapshot_file *file)
{
	CLEANUP(snapshot_call_deinit)
	struct snapshot_call call = { .remote = remote, .listener = -1 };
	struct injection *injection = &call.injection;
	struct heap_request *asked = &injection->heap_request;
	struct stat space = { 0 };

	*injection =
		(struct injection){ .remote = remote, .listen_on = listen_on, .context = &call };
	stat("/proc/self/ns/pid", &space);
	snprintf(asked->socket_name, sizeof(asked->socket_name), "pausewatch-heap-%lu-%d",
		 space.st_ino, remote->pid);
	asked->recorder_uid = remote_view_of_our_uid(remote);
	asked->seconds = (uint32_t)measure_min(limits->timeout_ns / NS_PER_S + 1, INT32_MAX);

	struct error *err = find_image(injection) ?: injection_prepare(injection);
	if (!err && procfs_shares_namespace(remote->pid, "net"))
		err = listen_on(&call, socket(AF_UNIX, LISTENER_SOCKET_TYPE, 0));
	for (int tries = 1; !err; tries++) {
		err = try_once(&call, limits, file);
		if (!err || err->code != EAGAIN || tries == TRIES)
			break;
		error_free(TAKE(err));
	}
	return err;
}
