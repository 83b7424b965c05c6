#include "cli/record_attach.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cli/cli.h"
#include "output/format/label.h"

#define SLOW_TO_BE_READY_NS (2 * NS_PER_S)

static void tell(pid_t pid, const char *news)
{
	static char last[256];

	/* Thirty workers need not each say the same. */
	if (strncmp(last, news, sizeof(last) - 1) != 0)
		cli_say("process %d: %s", pid, news);
	snprintf(last, sizeof(last), "%s", news);
}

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

/* A parent goes before its children are listed, so that none is forked unseen in between. */
static struct error *attach_family(struct capture *capture, pid_t root, struct pid_list *seen,
				   struct attach_options options)
{
	CLEANUP(error_freep) struct error *not_a_runtime = NULL;
	size_t first = seen->count, attached = 0;

	*ARRAY_PUSH(*seen) = root;
	for (size_t i = first; i < seen->count; i++) {
		CLEANUP(pid_list_deinit) struct pid_list children = { 0 };
		pid_t pid = seen->items[i];

		options.may_be_starting = i == first;
		struct error *err = attach(capture, pid, &options);
		attached += !err;
		if (err && options.follow_forks && i == first && err->code == ENOEXEC)
			not_a_runtime = TAKE(err);
		if (err && (i == first || err->code == ETIMEDOUT))
			return err;
		if (err && err->code != ENOEXEC && err->code != ESRCH) {
			cli_say("%s", err->message);
			sink_warn(capture_timeline(capture)->sink, 0, "not_recorded",
				  "A child is missing: %s.", err->message);
		}
		error_free(err);
		capture_service(capture);
		if (options.follow_forks)
			procfs_children(pid, &children);
		ARRAY_FOR_EACH(child, children)
			if (*child != getpid() && !pid_list_has(seen, *child))
				*ARRAY_PUSH(*seen) = *child;
	}
	return attached ? NULL : TAKE(not_a_runtime);
}

static struct error *wait_until_ready(struct capture *capture, int signal_fd)
{
	int64_t slow_ns = monotonic_ns() + SLOW_TO_BE_READY_NS;

	for (;;) {
		struct error *err = capture_take_failure(capture);

		if (err || capture_is_ready(capture))
			return err;
		if (is_interrupted(signal_fd))
			return error_new("interrupted before the process was ready");
		if (monotonic_ns() > slow_ns) {
			cli_say("waiting for a long call into C to return, so that the agent can "
				"load");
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
	fprintf(stderr, "Ready! Recording %s%s%s.\n",
		label_plural(count, "process", "processes").text,
		recorder->options->duration_ns ? " for " : "; Ctrl-C ends it",
		recorder->options->duration_ns ? label_duration(recorder->options->duration_ns).text
					       : "");
}

struct exec_watch {
	struct sink notes;
	/* Only these matter: a later fork that calls exec is just running a command. */
	const struct pid_list *attached;
};

static void report_exec(void *self, struct event event)
{
	const struct exec_watch *watch = self;

	if (event.type != EVENT_PROCESS || event.process->ending != ENDING_EXEC ||
	    !pid_list_has(watch->attached, (pid_t)event.process->pid))
		return;
	int64_t pid = event.process->pid;
	cli_say("process %" PRId64 " called exec, and is no longer recorded", pid);
	sink_warn(watch->notes, event.process->id, "exec",
		  "Process %" PRId64
		  " called exec, which ended its recording. To record the new program, attach "
		  "again with -p %" PRId64 ". `pausewatch record -- COMMAND` follows every exec.",
		  pid, pid);
}

static int attach_and_record(struct recorder *recorder, const struct pid_list *pids,
			     struct pid_list *seen, struct attach_options options)
{
	CLEANUP_CLOSE int signal_fd = watch_for_interrupts();
	struct capture *capture = recorder->capture;
	struct error *err = NULL;

	options.tell = tell;
	options.sample_hz = recorder->options->sample_hz;
	recorder_allow_many_descriptors();
	ARRAY_FOR_EACH(pid, *pids)
		if (!err && !pid_list_has(seen, *pid))
			err = attach_family(capture, *pid, seen, options);
	if (err || (err = wait_until_ready(capture, signal_fd)))
		return cli_finish(err);

	recorder_start(recorder);
	if (!recorder->stopped)
		announce(recorder);
	while (!recorder->stopped && !is_interrupted(signal_fd) &&
	       (capture_running(capture, 0) || capture_expects_more(capture))) {
		recorder_step(recorder, signal_fd);
		recorder->failed |= cli_finish(capture_take_failure(capture));
	}
	recorder_finish(recorder);
	return recorder->failed;
}

int record_attach(struct recorder *recorder, const struct pid_list *pids,
		  struct attach_options options)
{
	CLEANUP(pid_list_deinit) struct pid_list seen = { 0 };
	struct exec_watch watch = { recorder->timeline.sink, &seen };

	fan_out_add(&recorder->sinks, (struct sink){ report_exec, &watch });
	int status = attach_and_record(recorder, pids, &seen, options);
	/* The watch ends here, and a feed may still send events when it is destroyed. */
	recorder->sinks.count--;
	return status;
}
