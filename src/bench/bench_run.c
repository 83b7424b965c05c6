#include "bench/bench_run.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "compare/files/results_file.h"
#include "config.h"

struct bench_run {
	const struct bench_run_options *options;
	struct results *results;
	struct side_shared shared;
	json_t *setting;
	uint64_t random;
	bool *failed; /* For each benchmark. */
	struct bench_run_progress progress;
	int64_t start_ns, last_round_end_ns, longest_round_ns;
	bool saved;
};

static char *processor_name(void)
{
	CLEANUP_FREE char *text = NULL;

	error_free(file_read("/proc/cpuinfo", 16 << 20, &text, NULL));
	const char *line = text ? strstr(text, "model name") : NULL;
	const char *name = line ? strstr(line, ": ") : NULL;
	return name ? must_format("%.*s", (int)strcspn(name + 2, "\n"), name + 2)
		    : must_strdup("unknown processor");
}

static void describe_setting(struct bench_run *bench)
{
	const struct bench_run_options *options = bench->options;
	CLEANUP_FREE char *processor = processor_name();
	long cores = sysconf(_SC_NPROCESSORS_ONLN);
	const char *order = options->plan.serial ? "serial" : "lockstep";
	json_t *setting = bench->setting;
	struct utsname system;

	uname(&system);
	json_put(setting, "pausewatch", json_string(PAUSEWATCH_VERSION));
	json_put(setting, "started_unix_s", json_integer(time(NULL)));
	json_put(setting, "seed", json_integer(options->turns.seed));
	json_put(setting, "order", json_string(order));
	json_put(setting, "pinned_cpu", json_count(bench->shared.cpu));
	json_put(setting, "gc_hooks", json_boolean(!options->without_gc));
	json_put(setting, "native", json_boolean(options->native));
	json_put(setting, "machine",
		 json_pack("{so so so so so}", "processor", json_text(processor), "cores",
			   json_count(cores), "memory_bytes",
			   json_count(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)), "kernel",
			   json_text(system.release), "architecture", json_text(system.machine)));
	results_remark(&bench->results->methods,
		       "Measured in %s order (seed %" PRId64 ") on %s, %ld cores, Linux %s.", order,
		       options->turns.seed, processor, cores, system.release);
	if (options->native)
		results_remark(&bench->results->methods,
			       "Every side was sampled by --native, "
			       "which makes all times a few percent longer.");
	if (options->counts_malloc)
		results_remark(&bench->results->methods,
			       "Bytes were counted, which slows CRuby's calls of malloc on every "
			       "side.");
}

static void show_progress(void *context)
{
	struct bench_run *bench = context;
	const struct bench_run_options *options = bench->options;
	int64_t rounds_done = bench->results->round_count;
	int64_t spent_ns = monotonic_ns() - bench->start_ns, whole_ns = options->budget_ns;

	if (options->rounds && rounds_done) {
		int64_t round_ns = (bench->last_round_end_ns - bench->start_ns) / rounds_done;

		whole_ns = measure_min(whole_ns ?: INT64_MAX, round_ns * options->rounds);
	}
	bench->progress.round = rounds_done + 1;
	bench->progress.left_ns = whole_ns ? measure_max(0, whole_ns - spent_ns) : UNMEASURED;
	bench->progress.share_done =
		whole_ns ? (double)measure_min(spent_ns, whole_ns) / (double)whole_ns : 0;
	options->on_progress(&bench->progress);
}

static struct error *prepare_shared(struct bench_run *bench)
{
	const struct bench_run_options *options = bench->options;
	struct side_shared *shared = &bench->shared;

	*shared = (struct side_shared){
		.without_gc = options->without_gc,
		.native = options->native,
		.counts_malloc = options->counts_malloc,
		.timeout_ns = options->turns.timeout_ns,
		.stops_waiting_sides = !options->plan.serial && options->plan.side_count > 1,
		.memory = { .on_warning = options->on_warning, .notes = &bench->results->notes },
		.on_tick = show_progress,
		.context = bench,
	};
	return side_shared_open(shared, options->turns.cpu);
}

/*
 * Whether to go on depends only on the options and the clock. Stopping on results would bias them.
 */
static bool has_time_for_a_round(const struct bench_run *bench)
{
	const struct bench_run_options *options = bench->options;
	int64_t spent_ns = monotonic_ns() - bench->start_ns;

	if (options->rounds && bench->results->round_count >= options->rounds)
		return false;
	return !options->budget_ns || !bench->results->round_count ||
	       spent_ns + bench->longest_round_ns <= options->budget_ns;
}

static struct error *save(struct bench_run *bench)
{
	const char *path = bench->options->results_path;
	CLEANUP_FREE char *old = must_format("%s.old", path);

	if (!bench->saved && rename(path, old) != 0 && errno != ENOENT)
		return error_from_errno("cannot keep the previous %s as %s", path, old);
	bench->saved = true;
	return results_file_write(path, bench->results, bench->setting);
}

static struct error *measure_round(struct bench_run *bench)
{
	const struct bench_run_options *options = bench->options;
	int64_t start_ns = monotonic_ns();

	for (size_t b = 0; b < options->benchmark_count; b++) {
		if (bench->failed[b])
			continue;
		bench->progress.benchmark = options->benchmarks[b].name;
		bench->failed[b] =
			!round_measure(&bench->shared, &options->plan, &options->benchmarks[b],
				       &bench->random, bench->results);
		if (bench->shared.interrupted_by)
			return NULL;

		struct error *err = save(bench);
		if (err)
			return err;
	}
	bench->results->round_count++;
	bench->last_round_end_ns = monotonic_ns();
	bench->longest_round_ns =
		measure_max(bench->longest_round_ns, bench->last_round_end_ns - start_ns);
	return NULL;
}

struct error *bench_run(const struct bench_run_options *options, struct results *results,
			int *interrupted_by)
{
	CLEANUP_FREE bool *failed = must_calloc(options->benchmark_count, sizeof(*failed));
	json_auto_t *setting = json_object();
	struct bench_run bench = { .options = options,
				   .results = results,
				   .setting = setting,
				   .random = (uint64_t)options->turns.seed << 32,
				   .failed = failed,
				   .start_ns = monotonic_ns() };
	struct error *err = prepare_shared(&bench);

	for (size_t s = 0; s < options->plan.side_count; s++)
		results_side(results, options->plan.sides[s].name, options->plan.sides[s].command);
	describe_setting(&bench);
	if (!err)
		err = results_file_check_writable(options->results_path);
	while (!err && !bench.shared.interrupted_by &&
	       results->failures.count < options->benchmark_count && has_time_for_a_round(&bench))
		err = measure_round(&bench);

	*interrupted_by = bench.shared.interrupted_by;
	side_shared_close(&bench.shared);
	return err;
}
