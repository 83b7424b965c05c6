#include "recorder/attach.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define SLOW_TO_BE_READY_NS (2 * NS_PER_S)

static int watch_for_interrupts(void)
{
	sigset_t ends;

	sigemptyset(&ends);
	sigaddset(&ends, SIGINT);
	sigaddset(&ends, SIGTERM);
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		sigaddset(&ends, SIGHUP);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &ends, NULL);
	return signalfd(-1, &ends, SFD_CLOEXEC | SFD_NONBLOCK);
}

static bool is_interrupted(int signal_fd)
{
	return poll(&(struct pollfd){ .fd = signal_fd, .events = POLLIN }, 1, 0) > 0;
}

/* Attaches to a parent before listing its children, so that no fork in between is missed. */
static struct error *attach_family(struct recorder *recorder, pid_t root, struct pid_list *seen,
				   struct attach_options options)
{
	struct capture *capture = recorder->capture;
	CLEANUP(error_freep) struct error *not_a_runtime = NULL;
	size_t first = seen->count, attached = 0;

	*ARRAY_PUSH(*seen) = root;
	for (size_t i = first; i < seen->count; i++) {
		CLEANUP(pid_list_deinit) struct pid_list children = { 0 };
		pid_t pid = seen->items[i];

		options.may_be_starting = i == first;
		struct error *err = attach(capture, pid, &options);
		attached += !err;
		if (err && capture_request(capture)->follow_forks && i == first &&
		    err->code == ENOEXEC)
			not_a_runtime = TAKE(err);
		if (err && (i == first || err->code == ETIMEDOUT))
			return err;
		if (err && err->code != ENOEXEC && err->code != ESRCH) {
			observer_say(recorder->observer, "%s", err->message);
			sink_warn(capture_timeline(capture)->sink, 0, "not_recorded",
				  "A child is missing: %s.", err->message);
		}
		error_free(err);
		capture_service(capture);
		if (capture_request(capture)->follow_forks)
			procfs_children(pid, &children);
		ARRAY_FOR_EACH(child, children)
			if (*child != getpid() && !pid_list_has(seen, *child))
				*ARRAY_PUSH(*seen) = *child;
	}
	return attached ? NULL : TAKE(not_a_runtime);
}

static struct error *wait_until_ready(struct recorder *recorder, int signal_fd)
{
	struct capture *capture = recorder->capture;
	int64_t slow_ns = monotonic_ns() + SLOW_TO_BE_READY_NS;

	for (;;) {
		struct error *err = capture_take_failure(capture);

		if (err || capture_is_ready(capture))
			return err;
		if (is_interrupted(signal_fd))
			return error_new("interrupted before the process was ready");
		if (monotonic_ns() > slow_ns) {
			observer_say(recorder->observer, "waiting for a long call into C to "
							 "return, so that the agent can load");
			slow_ns = INT64_MAX;
		}
		poll(&(struct pollfd){ .fd = capture_fd(capture), .events = POLLIN }, 1, 1);
		capture_service(capture);
	}
}

static void announce(const struct recorder *recorder)
{
	int64_t count = 0;

	while (capture_running(recorder->capture, (size_t)count))
		count++;
	recorder->observer->ready(recorder->observer->self, count);
}

struct exec_watch {
	const struct observer *observer;
	struct sink notes;
	/* Only these matter: a later fork that calls exec is just running a command. */
	const struct pid_list *attached;
};

static void report_exec(const struct exec_watch *watch, const struct process *process)
{
	int64_t pid = process->pid;

	if (process->ending != ENDING_EXEC || !pid_list_has(watch->attached, (pid_t)pid))
		return;
	observer_say(watch->observer, "process %" PRId64 " called exec, and is no longer recorded",
		     pid);
	sink_warn(watch->notes, process->id, "exec",
		  "Process %" PRId64
		  " called exec, which ended its recording. To record the new program, attach "
		  "again with -p %" PRId64 ". `pausewatch record -- COMMAND` follows every exec.",
		  pid, pid);
}

static void watch_for_exec(void *self, struct event event)
{
	switch (event.type) {
	case EVENT_PROCESS:
		report_exec(self, event.process);
		break;
	case EVENT_PAUSE:
	case EVENT_COLLECTION:
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_SPAN:
	case EVENT_REQUEST:
	case EVENT_TOTALS:
	case EVENT_COUNTER:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
	case EVENT_NOTE:
		break;
	}
}

static void report_failure(struct recorder *recorder)
{
	CLEANUP(error_freep) struct error *err = capture_take_failure(recorder->capture);

	if (!err)
		return;
	observer_say(recorder->observer, "%s", err->message);
	recorder->failed = true;
}

static struct error *attach_and_record(struct recorder *recorder, const struct pid_list *pids,
				       struct pid_list *seen, struct attach_options options)
{
	CLEANUP_CLOSE int signal_fd = watch_for_interrupts();
	struct capture *capture = recorder->capture;
	struct error *err = NULL;

	recorder_allow_many_descriptors();
	ARRAY_FOR_EACH(pid, *pids)
		if (!err && !pid_list_has(seen, *pid))
			err = attach_family(recorder, *pid, seen, options);
	if (err || (err = wait_until_ready(recorder, signal_fd)))
		return err;

	recorder_start(recorder);
	if (!recorder->stopped)
		announce(recorder);
	while (!recorder->stopped && !is_interrupted(signal_fd) &&
	       (capture_running(capture, 0) || capture_expects_more(capture))) {
		recorder_step(recorder, signal_fd);
		report_failure(recorder);
	}
	recorder_finish(recorder);
	return NULL;
}

struct error *recorder_attach(struct recorder *recorder, const struct pid_list *pids,
			      struct attach_options options)
{
	CLEANUP(pid_list_deinit) struct pid_list seen = { 0 };
	struct exec_watch watch = { recorder->observer, recorder->timeline.sink, &seen };

	fan_out_add(&recorder->sinks, (struct sink){ watch_for_exec, &watch });
	struct error *err = attach_and_record(recorder, pids, &seen, options);
	/* The watch ends here, and a feed may still send events when it is destroyed. */
	recorder->sinks.count--;
	return err;
}
