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

struct contestant {
	struct arena *arena;
	struct harness_link link;
	struct job *job;
	const struct job_outcome *outcome;
	struct tally tally;
	struct timeline timeline;
	struct collector *collector;
	pid_t harness_pid;
	bool pinned;
	struct cost set_up;
	struct run run;
	ARRAY(struct tally_span) spans;
};

void contestant_destroy(struct contestant *contestant)
{
	if (!contestant)
		return;
	job_destroy(contestant->job);
	collector_destroy(contestant->collector);
	harness_link_deinit(&contestant->link);
	tally_deinit(&contestant->tally);
	run_deinit(&contestant->run);
	free(contestant->spans.items);
	free(contestant);
}

/* Only CRuby: a JVM that sees one core picks another collector. */
static void pin(struct contestant *contestant, pid_t pid)
{
	CLEANUP(pid_list_deinit) struct pid_list threads = { 0 };
	cpu_set_t one;

	contestant->pinned = true;
	if (contestant->arena->cpu < 0)
		return;
	CPU_ZERO(&one);
	CPU_SET(contestant->arena->cpu, &one);
	procfs_threads(pid, &threads);
	ARRAY_FOR_EACH(thread, threads)
		sched_setaffinity(*thread, sizeof(one), &one);
}

static double status_bytes(pid_t pid, const char *name)
{
	return count_or_nan(procfs_status(pid, name)) * 1024;
}

static void take_iteration(struct contestant *contestant, const int64_t *values)
{
	struct iteration iteration = iteration_unmeasured();
	int64_t zero_ns = contestant->timeline.zero_ns;

	iteration.values[FIELD_TIME_MS] = ms_or_nan(measure_difference(values[1], values[0]));
	iteration.values[FIELD_TIME_CPU_MS] = ms_or_nan(values[2]);
	iteration.values[FIELD_OBJECTS] = count_or_nan(values[3]);
	iteration.values[FIELD_RSS_BYTES] = status_bytes(contestant->harness_pid, "VmRSS");
	*ARRAY_PUSH(contestant->run.iterations) = iteration;
	*ARRAY_PUSH(contestant->spans) =
		(struct tally_span){ values[0] - zero_ns, values[1] - zero_ns };
}

static void take_message(struct contestant *contestant, const struct harness_message *message)
{
	const int64_t *values = message->values;

	if (message->type == HARNESS_READY && !contestant->harness_pid) {
		contestant->harness_pid = (pid_t)values[0];
		contestant->run.description = must_strdup(message->text);
		if (values[1])
			pin(contestant, contestant->harness_pid);
	} else if (message->type == HARNESS_ITERATION) {
		take_iteration(contestant, values);
	} else if (message->type == HARNESS_POOL) {
		*ARRAY_PUSH(contestant->run.pools) =
			(struct size_pool){ values[0], values[1], values[2] };
	} else if (message->type == HARNESS_SET_UP) {
		cost_add(&contestant->set_up, (struct cost){ values[0], values[1] });
	}
}

static void wait_a_tick(struct contestant *contestant)
{
	struct arena *arena = contestant->arena;
	struct collector *collector = contestant->collector;
	struct pollfd watched[] = { { .fd = arena->signal_fd, .events = POLLIN },
				    { .fd = contestant->link.reports, .events = POLLIN },
				    { .fd = job_fd(contestant->job), .events = POLLIN },
				    { .fd = collector ? collector_fd(collector) : -1,
				      .events = POLLIN } };
	struct signalfd_siginfo info;

	poll(watched, ARRAY_SIZE(watched), COLLECTOR_TICK_MS);
	while (read(arena->signal_fd, &info, sizeof(info)) == sizeof(info))
		if (info.ssi_signo != SIGCHLD)
			arena->interrupted_by = (int)info.ssi_signo;
	contestant->outcome = job_service(contestant->job);
	if (collector) {
		collector_service(collector);
		const struct process *first = collector_running(collector, 0);

		if (first && !contestant->pinned && text_equal(first->runtime, "ruby"))
			pin(contestant, (pid_t)first->pid);
	}
	arena->on_tick(arena->context);
}

static struct error *check_status(int status)
{
	if (WIFSIGNALED(status))
		return error_new("it was killed by SIG%s", sigabbrev_np(WTERMSIG(status)) ?: "RT");
	return WEXITSTATUS(status) ? error_new("it exited with status %d", WEXITSTATUS(status))
				   : NULL;
}

/* Waits for a message of the given type, or for the process to end well. */
static struct error *await(struct contestant *contestant, enum harness_message_type type)
{
	int64_t deadline_ns = monotonic_ns() + contestant->arena->timeout_ns;
	struct harness_message message;

	for (;;) {
		wait_a_tick(contestant);
		if (contestant->arena->interrupted_by)
			return error_new("interrupted");
		while (harness_link_receive(&contestant->link, &message)) {
			take_message(contestant, &message);
			if (message.type == type)
				return NULL;
		}
		if (contestant->outcome)
			return check_status(contestant->outcome->status);
		if (monotonic_ns() > deadline_ns)
			return error_new(
				"it timed out after %g s in one turn; --timeout allows more",
				(double)contestant->arena->timeout_ns / NS_PER_S);
	}
}

static struct error *prepare_command(struct contestant *contestant, const struct side *side,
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

	struct error *err = harness_link_init(&contestant->link, environment);
	if (err || contestant->arena->without_gc)
		return err;
	err = collector_create(&contestant->timeline, &contestant->collector);
	return err ? err : instrument(contestant->collector, command);
}

static void set_paused(const struct contestant *contestant, bool paused)
{
	if (contestant->arena->stops_waiting_sides)
		job_pause(contestant->job, paused);
}

struct error *contestant_start(struct arena *arena, const struct side *side,
			       const struct benchmark *benchmark, size_t padding,
			       struct contestant **ret)
{
	struct contestant *contestant = must_calloc(1, sizeof(*contestant));
	CLEANUP(command_deinit) struct command command = { 0 };

	*ret = contestant;
	contestant->arena = arena;
	contestant->timeline = timeline_start(tally_sink(&contestant->tally));
	strings_add_all(&command.words, side->words.items);
	if (benchmark->script)
		strings_add(&command.words, benchmark->script);

	struct error *err = prepare_command(contestant, side, padding, &command);
	if (!err)
		err = job_start(&command, &arena->child_signal_mask, &contestant->job);
	if (!err)
		err = await(contestant, HARNESS_READY);
	if (!err)
		set_paused(contestant, true);
	return err;
}

bool contestant_is_whole_process(const struct contestant *contestant)
{
	return !contestant->harness_pid;
}

struct error *contestant_iterate(struct contestant *contestant, size_t count, int64_t *spent_ns)
{
	*spent_ns = 0;
	set_paused(contestant, false);
	for (size_t i = 0; i < count; i++) {
		size_t before = contestant->spans.count;

		harness_link_order(&contestant->link, true);
		struct error *err = await(contestant, HARNESS_ITERATION);
		if (err)
			return err;
		if (contestant->spans.count == before)
			return error_new("it ended in the middle of run_benchmark");
		*spent_ns += contestant->spans.items[before].end_ns -
			     contestant->spans.items[before].start_ns;
	}
	set_paused(contestant, true);
	return NULL;
}

static void measure_whole_process(struct contestant *contestant)
{
	const struct job_outcome *outcome = contestant->outcome;
	struct iteration iteration = iteration_unmeasured();

	iteration.values[FIELD_TIME_MS] =
		ms_or_nan(outcome->end_ns - outcome->start_ns - contestant->set_up.wall_ns);
	iteration.values[FIELD_TIME_CPU_MS] =
		ms_or_nan(outcome->cpu_ns - contestant->set_up.cpu_ns);
	*ARRAY_PUSH(contestant->run.iterations) = iteration;
	contestant->run.whole_process = true;
	/* The kernel's figure includes children, and so the set-up commands. */
	contestant->run.peak_rss_bytes =
		contestant->set_up.wall_ns ? NAN : count_or_nan(outcome->peak_rss_bytes);
}

struct error *contestant_finish(struct contestant *contestant, struct run *run, unsigned *gaps,
				struct strings *notes)
{
	if (contestant_is_whole_process(contestant)) {
		measure_whole_process(contestant);
	} else {
		contestant->run.peak_rss_bytes = status_bytes(contestant->harness_pid, "VmHWM");
		set_paused(contestant, false);
		harness_link_order(&contestant->link, false);

		struct error *err = await(contestant, 0);
		if (err)
			return err;
	}
	*gaps = 0;
	if (contestant->collector) {
		collector_detach(contestant->collector);
		*gaps = tally_apply(&contestant->tally, contestant->harness_pid,
				    contestant->spans.items, &contestant->run);
	}
	ARRAY_FOR_EACH(note, contestant->tally.notes)
		strings_add(notes, *note);
	*run = contestant->run;
	contestant->run = (struct run){ 0 };
	return NULL;
}

const char *contestant_stderr(const struct contestant *contestant)
{
	return contestant->job ? job_stderr(contestant->job) : "";
}
