#include "bench/side_process.h"

#include <math.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "bench/harness_link.h"
#include "bench/iteration_gc.h"
#include "bench/job.h"
#include "capture/instrument.h"
#include "os/environment.h"
#include "os/procfs.h"

struct side_process {
	struct process_setup *setup;
	struct harness_link link;
	struct job *job;
	const struct job_outcome *outcome;
	struct iteration_gc events;
	struct timeline timeline;
	struct capture *capture;
	pid_t harness_pid;
	bool pinned;
	struct cost set_up;
	struct run run;
	ARRAY(struct iteration_span) spans;
};

void side_process_destroy(struct side_process *child)
{
	if (!child)
		return;
	job_destroy(child->job);
	capture_destroy(child->capture);
	harness_link_deinit(&child->link);
	iteration_gc_deinit(&child->events);
	run_deinit(&child->run);
	free(child->spans.items);
	free(child);
}

/* Only CRuby: a JVM that sees one core picks another collector. */
static void pin(struct side_process *child, pid_t pid)
{
	CLEANUP(pid_list_deinit) struct pid_list threads = { 0 };
	cpu_set_t one;

	child->pinned = true;
	if (child->setup->cpu < 0)
		return;
	CPU_ZERO(&one);
	CPU_SET(child->setup->cpu, &one);
	procfs_threads(pid, &threads);
	ARRAY_FOR_EACH(thread, threads)
		sched_setaffinity(*thread, sizeof(one), &one);
}

static double status_bytes(pid_t pid, const char *name)
{
	return count_or_nan(procfs_status(pid, name)) * 1024;
}

static void take_iteration(struct side_process *child, const int64_t *values)
{
	struct iteration iteration = iteration_unmeasured();
	int64_t zero_ns = child->timeline.zero_ns;

	iteration.values[FIELD_TIME_MS] = ms_or_nan(measure_difference(values[1], values[0]));
	iteration.values[FIELD_TIME_CPU_MS] = ms_or_nan(values[2]);
	iteration.values[FIELD_OBJECTS] = count_or_nan(values[3]);
	iteration.values[FIELD_RSS_BYTES] = status_bytes(child->harness_pid, "VmRSS");
	*ARRAY_PUSH(child->run.iterations) = iteration;
	*ARRAY_PUSH(child->spans) =
		(struct iteration_span){ values[0] - zero_ns, values[1] - zero_ns };
}

static void take_message(struct side_process *child, const struct harness_message *message)
{
	const int64_t *values = message->values;

	if (message->type == HARNESS_READY && !child->harness_pid) {
		child->harness_pid = (pid_t)values[0];
		child->run.description = must_strdup(message->text);
		if (values[1])
			pin(child, child->harness_pid);
	} else if (message->type == HARNESS_ITERATION) {
		take_iteration(child, values);
	} else if (message->type == HARNESS_POOL) {
		*ARRAY_PUSH(child->run.pools) =
			(struct size_pool){ values[0], values[1], values[2] };
	} else if (message->type == HARNESS_SET_UP) {
		cost_add(&child->set_up, (struct cost){ values[0], values[1] });
	}
}

static void wait_a_tick(struct side_process *child)
{
	struct process_setup *setup = child->setup;
	struct capture *capture = child->capture;
	struct pollfd watched[] = { { .fd = setup->signal_fd, .events = POLLIN },
				    { .fd = child->link.reports, .events = POLLIN },
				    { .fd = job_fd(child->job), .events = POLLIN },
				    { .fd = capture ? capture_fd(capture) : -1,
				      .events = POLLIN } };
	struct signalfd_siginfo info;

	poll(watched, ARRAY_SIZE(watched), CAPTURE_TICK_MS);
	while (read(setup->signal_fd, &info, sizeof(info)) == sizeof(info))
		if (info.ssi_signo != SIGCHLD)
			setup->interrupted_by = (int)info.ssi_signo;
	child->outcome = job_service(child->job);
	if (capture) {
		capture_service(capture);
		const struct process *first = capture_running(capture, 0);

		if (first && !child->pinned && text_equal(first->runtime, "ruby"))
			pin(child, (pid_t)first->pid);
	}
	setup->on_tick(setup->context);
}

static struct error *check_status(int status)
{
	if (WIFSIGNALED(status))
		return error_new("it was killed by SIG%s", sigabbrev_np(WTERMSIG(status)) ?: "RT");
	return WEXITSTATUS(status) ? error_new("it exited with status %d", WEXITSTATUS(status))
				   : NULL;
}

/* Waits for a message of the given type, or for the process to end well. */
static struct error *await(struct side_process *child, enum harness_message_type type)
{
	int64_t deadline_ns = monotonic_ns() + child->setup->timeout_ns;
	struct harness_message message;

	for (;;) {
		wait_a_tick(child);
		if (child->setup->interrupted_by)
			return error_new("interrupted");
		while (harness_link_receive(&child->link, &message)) {
			take_message(child, &message);
			if (message.type == type)
				return NULL;
		}
		if (child->outcome)
			return check_status(child->outcome->status);
		if (monotonic_ns() > deadline_ns)
			return error_new(
				"it timed out after %g s in one turn; --timeout allows more",
				(double)child->setup->timeout_ns / NS_PER_S);
	}
}

static struct error *prepare_command(struct side_process *child, const struct side *side,
				     size_t padding, struct command *command)
{
	struct strings *environment = &command->environment;
	/* Its size moves the stack, and with that a program's speed. */
	CLEANUP_FREE char *filler = must_format("%0*d", (int)padding, 0);

	strings_add_all(environment, environ);
	ARRAY_FOR_EACH(assignment, side->assignments) {
		CLEANUP_FREE char *name = must(strndup(*assignment, strcspn(*assignment, "=")));

		environment_set(environment, name, *assignment + strlen(name) + 1);
	}
	environment_set(environment, "PAUSEWATCH_PADDING", filler);

	struct error *err = harness_link_init(&child->link, environment);
	if (err || child->setup->without_gc)
		return err;
	err = capture_create(&child->timeline, &child->capture);
	return err ? err : instrument(child->capture, command);
}

static void set_paused(const struct side_process *child, bool paused)
{
	if (child->setup->stops_waiting_sides)
		job_pause(child->job, paused);
}

struct error *side_process_start(struct process_setup *setup, const struct side *side,
				 const struct benchmark *benchmark, size_t padding,
				 struct side_process **ret)
{
	struct side_process *child = must_calloc(1, sizeof(*child));
	CLEANUP(command_deinit) struct command command = { 0 };

	*ret = child;
	child->setup = setup;
	child->timeline = timeline_start(iteration_gc_sink(&child->events));
	strings_add_all(&command.words, side->words.items);
	if (benchmark->script)
		strings_add(&command.words, benchmark->script);

	struct error *err = prepare_command(child, side, padding, &command);
	if (!err)
		err = job_start(&command, &setup->child_signal_mask, &child->job);
	if (!err)
		err = await(child, HARNESS_READY);
	if (!err)
		set_paused(child, true);
	return err;
}

bool side_process_is_whole_process(const struct side_process *child)
{
	return !child->harness_pid;
}

struct error *side_process_iterate(struct side_process *child, size_t count, int64_t *spent_ns)
{
	*spent_ns = 0;
	set_paused(child, false);
	for (size_t i = 0; i < count; i++) {
		size_t before = child->spans.count;

		harness_link_order(&child->link, true);
		struct error *err = await(child, HARNESS_ITERATION);
		if (err)
			return err;
		if (child->spans.count == before)
			return error_new("it ended in the middle of run_benchmark");
		*spent_ns +=
			child->spans.items[before].end_ns - child->spans.items[before].start_ns;
	}
	set_paused(child, true);
	return NULL;
}

static void measure_whole_process(struct side_process *child)
{
	const struct job_outcome *outcome = child->outcome;
	struct iteration iteration = iteration_unmeasured();

	iteration.values[FIELD_TIME_MS] =
		ms_or_nan(outcome->end_ns - outcome->start_ns - child->set_up.wall_ns);
	iteration.values[FIELD_TIME_CPU_MS] = ms_or_nan(outcome->cpu_ns - child->set_up.cpu_ns);
	*ARRAY_PUSH(child->run.iterations) = iteration;
	child->run.whole_process = true;
	/* The kernel's figure includes children, and so the set-up commands. */
	child->run.peak_rss_bytes =
		child->set_up.wall_ns ? NAN : count_or_nan(outcome->peak_rss_bytes);
}

struct error *side_process_finish(struct side_process *child, struct run *run, unsigned *gaps,
				  struct strings *notes)
{
	if (side_process_is_whole_process(child)) {
		measure_whole_process(child);
	} else {
		child->run.peak_rss_bytes = status_bytes(child->harness_pid, "VmHWM");
		set_paused(child, false);
		harness_link_order(&child->link, false);

		struct error *err = await(child, 0);
		if (err)
			return err;
	}
	*gaps = 0;
	if (child->capture) {
		capture_detach(child->capture);
		*gaps = iteration_gc_apply(&child->events, child->harness_pid, child->spans.items,
					   &child->run);
	}
	ARRAY_FOR_EACH(note, child->events.notes)
		strings_add(notes, *note);
	*run = child->run;
	child->run = (struct run){ 0 };
	return NULL;
}

const char *side_process_stderr(const struct side_process *child)
{
	return child->job ? job_stderr(child->job) : "";
}
