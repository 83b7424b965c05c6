#include "cli/record_launch.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/instrument.h"
#include "cli/cli.h"
#include "os/foreground.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
/* For --wait-all: a descendant that is no Ruby may be about to start one, or may never end. */
#define DESCENDANT_PATIENCE_NS (3 * NS_PER_S)

struct launch {
	struct recorder *recorder;
	struct foreground *foreground;
};

static void step(struct launch *launch)
{
	recorder_step(launch->recorder, foreground_fd(launch->foreground));
	foreground_service(launch->foreground);
}

static void name_running(const struct launch *launch, const char *before, const char *after)
{
	const struct process *process;

	for (size_t i = 0; (process = capture_running(launch->recorder->capture, i)); i++)
		cli_say("%s %" PRId64 " (%s)%s", before, process->pid, process->title, after);
}

static void wait_for_the_rest(struct launch *launch)
{
	int64_t last_running_ns = monotonic_ns();
	bool announced = false;

	while (!launch->recorder->stopped && !foreground_was_interrupted(launch->foreground)) {
		if (capture_running(launch->recorder->capture, 0)) {
			if (!announced)
				name_running(launch, "waiting for process",
					     "; Ctrl-C stops recording");
			announced = true;
			last_running_ns = monotonic_ns();
		} else if (!capture_expects_more(launch->recorder->capture) &&
			   (!foreground_has_descendants(launch->foreground) ||
			    monotonic_ns() - last_running_ns > DESCENDANT_PATIENCE_NS)) {
			return;
		}
		step(launch);
	}
}

static int run_to_the_end(struct launch *launch, bool wait_all)
{
	struct recorder *recorder = launch->recorder;
	int status;

	while (!foreground_has_ended(launch->foreground, &status)) {
		step(launch);
		if (recorder->stopped)
			recorder_finish(recorder);
	}
	capture_service(recorder->capture);
	while (capture_expects_more(recorder->capture))
		step(launch);
	if (wait_all)
		wait_for_the_rest(launch);
	capture_checkpoint(recorder->capture);
	name_running(launch, "process",
		     wait_all ? " runs on, unrecorded"
			      : " runs on, unrecorded; --wait-all waits for it");
	recorder_finish(recorder);
	return status;
}

/* A shell loop stops at Ctrl-C only if its child died of the signal, not if it exited with 130. */
static void die_by(int signal_number)
{
	sigset_t one;

	prctl(PR_SET_DUMPABLE, 0);
	signal(signal_number, SIG_DFL);
	sigemptyset(&one);
	sigaddset(&one, signal_number);
	raise(signal_number);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
}

int record_launch(struct recorder *recorder, char *const *words, bool wait_all)
{
	CLEANUP(foreground_destroyp) struct foreground *foreground = NULL;
	CLEANUP(command_deinit)
	struct command command = { .sample_hz = recorder->options->sample_hz };

	strings_add_all(&command.words, words);
	strings_add_all(&command.environment, environ);
	struct error *err = instrument(recorder->capture, &command);
	if (err)
		return cli_finish(err);
	err = foreground_start(&command, wait_all, &foreground);
	if (err) {
		int status = err->code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;

		cli_finish(err);
		return status;
	}

	recorder_allow_many_descriptors();
	recorder_start(recorder);
	int status = run_to_the_end(&(struct launch){ recorder, foreground }, wait_all);
	if (WIFSIGNALED(status)) {
		die_by(WTERMSIG(status));
		return 128 + WTERMSIG(status);
	}
	return WEXITSTATUS(status) ? WEXITSTATUS(status) : recorder->failed;
}
