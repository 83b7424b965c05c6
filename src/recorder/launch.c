#include "recorder/launch.h"

#include <inttypes.h>
#include <unistd.h>

#include "capture/instrument.h"
#include "os/foreground.h"

/* How long --wait-all waits for descendants to start a runtime. Some never do, and never end. */
#define DESCENDANT_TIMEOUT_NS (3 * NS_PER_S)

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
		observer_say(launch->recorder->observer, "%s %" PRId64 " (%s)%s", before,
			     process->pid, process->title, after);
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
			    monotonic_ns() - last_running_ns > DESCENDANT_TIMEOUT_NS)) {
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
	name_running(
		launch, "process",
		wait_all ? " is still running, and is no longer recorded"
			 : " is still running, and is no longer recorded; --wait-all waits for it");
	recorder_finish(recorder);
	return status;
}

struct error *recorder_launch(struct recorder *recorder, char *const *words, bool wait_all,
			      struct launch_outcome *outcome)
{
	CLEANUP(foreground_destroyp) struct foreground *foreground = NULL;
	CLEANUP(command_deinit)
	struct command command = { 0 };

	*outcome = (struct launch_outcome){ 0 };
	strings_add_all(&command.words, words);
	strings_add_all(&command.environment, environ);
	struct error *err = instrument(recorder->capture, &command);
	if (err)
		return err;
	err = foreground_start(&command, wait_all, &foreground);
	outcome->cannot_run = err != NULL;
	if (err)
		return err;

	recorder_allow_many_descriptors();
	recorder_start(recorder);
	outcome->wait_status = run_to_the_end(&(struct launch){ recorder, foreground }, wait_all);
	return NULL;
}
