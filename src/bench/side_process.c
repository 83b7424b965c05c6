#include "bench/side_process.h"

#include <math.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/allocation_samples.h"
#include "bench/function_samples.h"
#include "bench/harness_link.h"
#include "bench/iteration_gc.h"
#include "bench/job.h"
#include "bench/server/server.h"
#include "capture/instrument.h"
#include "compare/gaps.h"
#include "os/environment.h"
#include "os/procfs.h"
#include "runtimes/runtime.h"

struct side_process {
	struct side_shared *shared;
	struct harness_link link;
	struct job *job;
	struct server *server; /* NULL without --load. */
	const struct job_outcome *outcome;
	struct iteration_gc gc;
	struct function_samples *functions; /* NULL without --native. */
	struct allocation_samples *allocations; /* NULL unless they are sampled. */
	size_t warmup;
	struct fan_out sinks;
	struct timeline timeline;
	struct capture *capture;
	pid_t harness_pid;
	int cpu; /* -1 for no pinning. */
	bool pinned;
	unsigned gaps; /* Those that the harness reported. */
	ARRAY(char) jit_json;
	struct cost set_up_cost;
	struct run run;
	ARRAY(struct iteration_span) spans;
};

void side_process_destroy(struct side_process *process)
{
	if (!process)
		return;
	server_destroy(process->server);
	job_destroy(process->job);
	capture_destroy(process->capture);
	harness_link_deinit(&process->link);
	iteration_gc_deinit(&process->gc);
	function_samples_destroy(process->functions);
	allocation_samples_destroy(process->allocations);
	run_deinit(&process->run);
	free(process->spans.items);
	free(process->jit_json.items);
	free(process);
}

/* Only for a runtime whose facts allow it: see is_pinned. */
static void pin(struct side_process *process, pid_t pid)
{
	CLEANUP(pid_list_deinit) struct pid_list threads = { 0 };
	cpu_set_t one;

	process->pinned = true;
	if (process->cpu < 0)
		return;
	CPU_ZERO(&one);
	CPU_SET(process->cpu, &one);
	procfs_threads(pid, &threads);
	ARRAY_FOR_EACH(thread, threads)
		sched_setaffinity(*thread, sizeof(one), &one);
}

static double status_bytes(pid_t pid, const char *name)
{
	return count_or_nan(procfs_status(pid, name)) * 1024;
}

static void take_iteration(struct side_process *process, const int64_t *values)
{
	struct iteration iteration = iteration_unmeasured();
	int64_t zero_ns = process->timeline.zero_ns;

	iteration.values[FIELD_TIME_MS] = ms_or_nan(measure_difference(values[1], values[0]));
	iteration.values[FIELD_TIME_CPU_MS] = ms_or_nan(values[2]);
	iteration.values[FIELD_OBJECTS] = count_or_nan(values[3]);
	iteration.values[FIELD_ALLOCATED_BYTES] = count_or_nan(values[4]);
	iteration.values[FIELD_RSS_BYTES] = status_bytes(process->harness_pid, "VmRSS");
	*ARRAY_PUSH(process->run.iterations) = iteration;
	*ARRAY_PUSH(process->spans) =
		(struct iteration_span){ values[0] - zero_ns, values[1] - zero_ns };
}

static void take_message(struct side_process *process, const struct harness_message *message)
{
	const int64_t *values = message->values;

	if (message->type == HARNESS_READY && !process->harness_pid) {
		process->harness_pid = (pid_t)values[0];
		process->run.description = must_strdup(message->text);
		if (values[1])
			pin(process, process->harness_pid);
	} else if (message->type == HARNESS_ITERATION) {
		take_iteration(process, values);
	} else if (message->type == HARNESS_POOL) {
		*ARRAY_PUSH(process->run.pools) =
			(struct size_pool){ values[0], values[1], values[2] };
	} else if (message->type == HARNESS_SET_UP) {
		cost_add(&process->set_up_cost, (struct cost){ values[0], values[1] });
	} else if (message->type == HARNESS_FINISHED) {
		process->run.final_rss_bytes = count_or_nan(values[0]);
		process->gaps =
			(values[1] ? GAP_CHILDREN : 0) | (values[2] ? GAP_OTHER_RACTORS : 0);
	} else if (message->type == HARNESS_JIT_STATS) {
		for (const char *c = message->text; *c; c++)
			*ARRAY_PUSH(process->jit_json) = *c;
	}
}

static void wait_a_tick(struct side_process *process)
{
	struct side_shared *shared = process->shared;
	struct capture *capture = process->capture;
	struct pollfd watched[] = { { .fd = shared->signal_fd, .events = POLLIN },
				    { .fd = process->link.reports, .events = POLLIN },
				    { .fd = job_fd(process->job), .events = POLLIN },
				    { .fd = capture ? capture_fd(capture) : -1,
				      .events = POLLIN } };
	struct signalfd_siginfo info;

	poll(watched, ARRAY_SIZE(watched), CAPTURE_TICK_MS);
	while (read(shared->signal_fd, &info, sizeof(info)) == sizeof(info))
		if (info.ssi_signo != SIGCHLD)
			shared->interrupted_by = (int)info.ssi_signo;
	process->outcome = job_service(process->job);
	if (capture) {
		capture_service(capture);
		const struct process *first = capture_running(capture, 0);

		if (first && !process->pinned && runtime_of(first)->is_pinned)
			pin(process, (pid_t)first->pid);
	}
	shared->on_tick(shared->context);
}

static struct error *check_status(int status)
{
	if (WIFSIGNALED(status))
		return error_new("it was killed by SIG%s", sigabbrev_np(WTERMSIG(status)) ?: "RT");
	return WEXITSTATUS(status) ? error_new("it exited with status %d", WEXITSTATUS(status))
				   : NULL;
}

/* Waits for a message of the given type, or for the process to exit with status 0. */
static struct error *await(struct side_process *process, enum harness_message_type type)
{
	int64_t deadline_ns = monotonic_ns() + process->shared->timeout_ns;
	struct harness_message message;

	for (;;) {
		wait_a_tick(process);
		if (process->shared->interrupted_by)
			return error_new("interrupted");
		while (harness_link_receive(&process->link, &message)) {
			take_message(process, &message);
			if (message.type == type)
				return NULL;
		}
		if (process->outcome)
			return check_status(process->outcome->status);
		if (monotonic_ns() > deadline_ns)
			return error_new(
				"it timed out after %g s in one turn; --timeout allows more",
				(double)process->shared->timeout_ns / NS_PER_S);
	}
}

static struct error *wait_on_server(void *context)
{
	struct side_process *process = context;
	struct harness_message ignored;

	wait_a_tick(process);
	while (harness_link_receive(&process->link, &ignored))
		continue;
	if (process->shared->interrupted_by)
		return error_new("interrupted");
	if (!process->outcome)
		return NULL;
	return check_status(process->outcome->status)
		       ?: error_new("it exited; with --load it must be a server that stays in the "
				    "foreground");
}

static struct error *prepare_command(struct side_process *process, const struct side *side,
				     const struct benchmark *benchmark, size_t padding,
				     struct command *command)
{
	struct strings *environment = &command->environment;
	/*
	 * The environment's size shifts the stack, which can change a program's speed. Random
	 * padding keeps that from favouring one side.
	 */
	CLEANUP_FREE char *filler = must_format("%0*d", (int)padding, 0);

	strings_add_all(environment, environ);
	ARRAY_FOR_EACH(assignment, side->assignments) {
		CLEANUP_FREE char *name = must(strndup(*assignment, strcspn(*assignment, "=")));

		environment_set(environment, name, *assignment + strlen(name) + 1);
	}
	environment_set(environment, "PAUSEWATCH_PADDING", filler);
	if (benchmark->ractors)
		environment_set(environment, "PAUSEWATCH_RACTORS", benchmark->ractors);

	struct server_host host = { benchmark->load, &process->shared->child_signal_mask,
				    process->shared->timeout_ns, wait_on_server, process };
	struct error *err = harness_link_init(&process->link, environment);
	if (!err && benchmark->load)
		err = server_create(host, command, &process->server);
	if (err || process->shared->without_gc)
		return err;
	/* The agent's sampler and the harness's counter cannot both redirect malloc. */
	if (process->shared->counts_malloc && !process->allocations)
		err = harness_link_count_bytes(environment);
	if (err)
		return err;
	err = capture_create(
		&process->timeline,
		(struct agent_request){ .native_hz = process->functions ? REQUEST_NATIVE_HZ : 0,
					.allocations = process->allocations != NULL },
		&process->capture);
	return err ? err : instrument(process->capture, command);
}

static void set_paused(const struct side_process *process, bool paused)
{
	if (process->shared->stops_waiting_sides)
		job_pause(process->job, paused);
}

struct error *side_process_start(struct side_shared *shared, const struct side *side,
				 const struct benchmark *benchmark, size_t padding,
				 struct side_process **ret)
{
	struct side_process *process = must_calloc(1, sizeof(*process));
	CLEANUP(command_deinit) struct command command = { 0 };

	*ret = process;
	process->shared = shared;
	process->cpu = benchmark->unpinned ? -1 : shared->cpu;
	process->run = run_new();
	process->warmup = benchmark->iterations.warmup;
	fan_out_add(&process->sinks, iteration_gc_sink(&process->gc));
	if (shared->sampling_allocations) {
		process->allocations = allocation_samples_create();
		fan_out_add(&process->sinks, allocation_samples_sink(process->allocations));
	} else if (shared->native) {
		process->functions = function_samples_create();
		fan_out_add(&process->sinks, function_samples_sink(process->functions));
	}
	process->timeline = timeline_start(fan_out_sink(&process->sinks));
	strings_add_all(&command.words, side->words.items);
	if (benchmark->script)
		strings_add(&command.words, benchmark->script);

	struct error *err = prepare_command(process, side, benchmark, padding, &command);
	if (!err)
		err = job_start(&command, &shared->child_signal_mask, &process->job);
	if (!err)
		err = process->server ? server_await_ready(process->server, job_pid(process->job))
				      : await(process, HARNESS_READY);
	if (!err)
		set_paused(process, true);
	return err;
}

bool side_process_is_whole_process(const struct side_process *process)
{
	return !process->harness_pid && !process->server;
}

static struct error *run_load(struct side_process *process)
{
	int64_t zero_ns = process->timeline.zero_ns;
	struct iteration iteration;
	struct iteration_span span;
	struct error *err = server_iterate(process->server, process->spans.count < process->warmup,
					   &iteration, &span);

	if (err)
		return err;
	*ARRAY_PUSH(process->run.iterations) = iteration;
	*ARRAY_PUSH(process->spans) =
		(struct iteration_span){ span.start_ns - zero_ns, span.end_ns - zero_ns };
	return NULL;
}

static struct error *run_block(struct side_process *process)
{
	harness_link_order(&process->link, true);
	return await(process, HARNESS_ITERATION);
}

struct error *side_process_iterate(struct side_process *process, size_t count, int64_t *spent_ns)
{
	*spent_ns = 0;
	set_paused(process, false);
	for (size_t i = 0; i < count; i++) {
		size_t before = process->spans.count;

		struct error *err = process->server ? run_load(process) : run_block(process);
		if (err)
			return err;
		if (process->spans.count == before)
			return error_new("it ended in the middle of run_benchmark");
		*spent_ns +=
			process->spans.items[before].end_ns - process->spans.items[before].start_ns;
	}
	set_paused(process, true);
	return NULL;
}

static void measure_whole_process(struct side_process *process)
{
	const struct job_outcome *outcome = process->outcome;
	struct iteration iteration = iteration_unmeasured();

	iteration.values[FIELD_TIME_MS] =
		ms_or_nan(outcome->end_ns - outcome->start_ns - process->set_up_cost.wall_ns);
	iteration.values[FIELD_TIME_CPU_MS] =
		ms_or_nan(outcome->cpu_ns - process->set_up_cost.cpu_ns);
	*ARRAY_PUSH(process->run.iterations) = iteration;
	process->run.whole_process = true;
	/* The kernel's figure includes children, and so the set-up commands. */
	process->run.peak_rss_bytes =
		process->set_up_cost.wall_ns ? NAN : count_or_nan(outcome->peak_rss_bytes);
}

static void add_up_samples(struct side_process *process)
{
	struct measured_scope scope = { .pid = process->harness_pid };

	if (process->spans.count > process->warmup) {
		scope.spans = process->spans.items + process->warmup;
		scope.span_count = process->spans.count - process->warmup;
	}
	if (process->functions)
		function_samples_finish(process->functions, scope, &process->run.functions);
	if (process->allocations)
		allocation_samples_finish(process->allocations, scope,
					  &process->run.allocation_lines);
}

struct error *side_process_finish(struct side_process *process, struct run *run, unsigned *gaps,
				  struct strings *notes)
{
	if (side_process_is_whole_process(process)) {
		measure_whole_process(process);
	} else if (process->server) {
		set_paused(process, false);
		server_finish(process->server, &process->run);
	} else {
		process->run.peak_rss_bytes = side_process_peak_rss_bytes(process);
		set_paused(process, false);
		harness_link_order(&process->link, false);

		struct error *err = await(process, 0);
		if (err)
			return err;
	}
	*gaps = process->gaps;
	if (process->capture) {
		capture_detach(process->capture);
		*gaps |= iteration_gc_apply(&process->gc, process->harness_pid,
					    process->spans.items, &process->run);
	}
	add_up_samples(process);
	gaps_withhold(*gaps, &process->run);
	if (process->jit_json.count)
		process->run.jit_stats =
			json_loadb(process->jit_json.items, process->jit_json.count, 0, NULL);
	strings_add_all(notes, process->gc.notes.items);
	*run = process->run;
	process->run = (struct run){ 0 };
	return NULL;
}

int64_t side_process_private_bytes(const struct side_process *process)
{
	if (side_process_is_whole_process(process))
		return 0;
	if (process->server)
		return server_peak_bytes(process->server);
	return measure_max(0, procfs_status(process->harness_pid, "RssAnon")) * 1024;
}

double side_process_peak_rss_bytes(const struct side_process *process)
{
	return process->harness_pid ? status_bytes(process->harness_pid, "VmHWM") : NAN;
}

const struct iteration_gc *side_process_gc(const struct side_process *process)
{
	return &process->gc;
}

const char *side_process_stderr(const struct side_process *process)
{
	const char *of_load = process->server ? server_load_stderr(process->server) : NULL;

	return of_load ?: process->job ? job_stderr(process->job) : "";
}
