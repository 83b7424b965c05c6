#include "recorder/attach.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "recorder/exec_follower.h"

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

static struct error *wait_until_ready(struct recorder *recorder, int signal_fd)
{
	struct capture *capture = recorder->capture;
	int64_t slow_ns = monotonic_ns() + SLOW_TO_BE_READY_NS;

	for (;;) {
		struct error *err = capture_take_failure(capture);

		/* Workers come and go. One that ends now must not keep the others unrecorded. */
		if (err && err->code == ESRCH && capture_request(capture)->follow_forks &&
		    capture_running(capture, 0))
			error_free(TAKE(err));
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

static void report_failure(struct recorder *recorder)
{
	CLEANUP(error_freep) struct error *err = capture_take_failure(recorder->capture);

	/* The process called exec again, or ended, while we were following it. */
	if (!err || err->code == ESRCH)
		return;
	observer_say(recorder->observer, "%s", err->message);
	recorder->failed = true;
}

static struct error *attach_and_record(struct recorder *recorder, const struct pid_list *pids,
				       struct pid_list *seen, struct exec_follower *follower)
{
	struct attach_options options = follower->options;
	CLEANUP_CLOSE int signal_fd = watch_for_interrupts();
	struct capture *capture = recorder->capture;
	struct error *err = NULL;

	recorder_allow_many_descriptors();
	options.may_be_starting = true;
	ARRAY_FOR_EACH(pid, *pids)
		if (!err && !pid_list_has(seen, *pid))
			err = attach_family(recorder, *pid, seen, options);
	if (err || (err = wait_until_ready(recorder, signal_fd)))
		return err;

	recorder_start(recorder);
	if (!recorder->stopped)
		announce(recorder);
	while (!recorder->stopped && !is_interrupted(signal_fd) &&
	       (capture_running(capture, 0) || capture_expects_more(capture) ||
		exec_follower_is_waiting(follower))) {
		recorder->wakes_every_tick = exec_follower_is_waiting(follower);
		recorder_step(recorder, signal_fd);
		report_failure(recorder);
		exec_follower_service(follower);
	}
	recorder_finish(recorder);
	return NULL;
}

struct error *recorder_attach(struct recorder *recorder, const struct pid_list *pids,
			      struct attach_options options)
{
	CLEANUP(pid_list_deinit) struct pid_list seen = { 0 };
	CLEANUP(exec_follower_deinit)
	struct exec_follower follower = { .recorder = recorder,
					  .options = options,
					  .attached = &seen };

	fan_out_add(&recorder->sinks, exec_follower_sink(&follower));
	struct error *err = attach_and_record(recorder, pids, &seen, &follower);
	/* The follower ends here, and a feed may still send events when it is destroyed. */
	recorder->sinks.count--;
	return err;
}
