#include <stdlib.h>

#include "bench/tune/tuner.h"
#include "compare/window_bias.h"

/* Below these no setting can gain anything that a user would notice. */
#define LEAST_PAUSE_SHARE 0.01
#define LEAST_WHOLE_PROCESS_PAUSE_MS 20
/* With --max-memory 0, settings that turn out to cost nothing are still worth a try. */
#define LEAST_SPARE_SHARE 0.05

/*
 * The CPU clock is not affected by other load on the machine. But it adds up all threads of a
 * parallel collector, and some runtimes report it too coarsely.
 */
static enum clock_kind choose_clock(const struct tuner *tuner, const struct run *run)
{
	if (measured(tuner->options->clock))
		return (enum clock_kind)tuner->options->clock;
	return isnan(run_measured_sum(run, FIELD_PAUSE_CPU_MS) +
		     run_measured_sum(run, FIELD_TIME_CPU_MS)) ||
			       tuner->baseline.collects_in_parallel
		       ? CLOCK_KIND_WALL
		       : CLOCK_KIND_CPU;
}

static bool is_worth_tuning(const struct tuner *tuner)
{
	struct tuning *tuning = tuner->tuning;
	const struct run *run = tuner->screening.runs.items;
	double paused_ms = run_measured_sum(run, FIELD_PAUSE_MS + tuning->clock);

	if (tuning->reason)
		return false;
	if (tuning->pause_share < LEAST_PAUSE_SHARE)
		tuning->reason = must_format("GC takes less than %g%% of the time, so no setting "
					     "can gain much.",
					     100 * LEAST_PAUSE_SHARE);
	else if (run->whole_process && paused_ms < LEAST_WHOLE_PROCESS_PAUSE_MS)
		tuning->reason = must_format("GC takes less than %d ms of the whole run, so no "
					     "setting can gain much.",
					     LEAST_WHOLE_PROCESS_PAUSE_MS);
	return !tuning->reason;
}

static struct error *check_baseline(const struct tuner *tuner, const struct run *run)
{
	const struct tuning *tuning = tuner->tuning;
	const struct runtime *runtime = tuner->baseline.runtime;
	struct error *err = NULL;

	if (!runtime->name)
		err = error_new("it ran no CRuby, JVM or GHC program that could be recorded");
	else if (!runtime->tuning)
		err = error_new("tune knows no settings for %s", runtime->display_name);
	else if (isnan(tuning->pause_share + metric_value(tuning->goal, run, tuning->clock)))
		err = error_new("its %s could not be measured on that clock",
				isnan(tuning->pause_share) ? "pauses" : tuning->goal->name);
	else if (isnan(metric_value(tuning->memory, run, tuning->clock)) && is_worth_tuning(tuner))
		err = error_new("its memory could not be measured");
	ARRAY_FOR_EACH(note, tuner->screening.notes)
		err = error_advise(err, "%s", *note);
	return err;
}

static struct error *measure_baseline(struct tuner *tuner)
{
	struct tuning *tuning = tuner->tuning;
	struct trial *trial = ARRAY_PUSH(tuning->trials);

	trial->settings = must_strdup("");
	results_benchmark(&tuner->screening, tuner->benchmark.name);
	results_side(&tuner->screening, "baseline", tuning->command);
	tuner_begin_step(tuner, "the baseline");

	struct error *err = tuner_measure(tuner, tuner->options->side, &tuner->baseline);
	if (err && tuner->overdue) {
		error_free(err);
		return error_new("one process takes more than the whole budget; raise --budget");
	}
	if (err)
		return err;

	const struct run *run = tuner->screening.runs.items;
	tuning->method = tuner->baseline.runtime->tuning;
	tuning->runtime = must_strdup(run->description ?: tuner->baseline.runtime->display_name);
	tuning->clock = choose_clock(tuner, run);
	tuning->warmup = run->warmup;
	tuning->iterations = run->whole_process ? 0 : run->iterations.count - run->warmup;
	tuning->pause_share = run_measured_sum(run, FIELD_PAUSE_MS + tuning->clock) /
			      run_measured_sum(run, FIELD_TIME_MS + tuning->clock);
	trial->processes = 1;
	trial->value = metric_value(tuning->goal, run, tuning->clock);
	trial->memory_mib = metric_value(tuning->memory, run, tuning->clock);
	trial->collections = run_measured_sum(run, FIELD_COLLECTIONS);
	trial->majors = run_measured_sum(run, FIELD_MAJORS);
	trial->gain = 1;
	/* A JVM can commit far more heap than it touches. Sizes must start from what is resident.
	 */
	if (tuner->baseline.heap_bytes > trial->memory_mib * MIB)
		tuner->baseline.heap_bytes = trial->memory_mib * MIB;
	tuner->baseline.wants_short_pauses = tuner->options->goal == GOAL_P99;
	tuner->baseline.spare_bytes =
		trial->memory_mib * MIB * fmax(tuning->most_memory_growth, LEAST_SPARE_SHARE) /
		(run->is_server ? fmax(1, tuner->baseline.busy_processes) : 1);
	return check_baseline(tuner, run);
}

/* In one process of the proof, or else of the search. */
static double majors_of(const struct tuning *tuning, bool tuned)
{
	if (!tuning->proof.round_count)
		return tuning->trials.items[tuned ? tuning->winner : 0].majors;
	return window_of(&tuning->proof, metric_named("majors_per_iteration"), tuning->clock, 0,
			 tuned)
		.majors;
}

static void note_short_windows(struct tuning *tuning)
{
	double baseline = majors_of(tuning, false), best = majors_of(tuning, true);

	if (!tuning->iterations || isnan(baseline + best) ||
	    fmin(baseline, best) >= TUNING_SEVERAL_MAJORS)
		return;

	CLEANUP_FREE char *other = tuning->winner
					   ? must_format(" and %.0f with the best candidate", best)
					   : must_strdup("");
	results_remark(
		&tuning->notes,
		"The measured iterations have too few major collections to estimate their rate: "
		"%.0f in the baseline%s. Over a longer time the gain and the memory may "
		"differ; --bench and --budget allow longer processes.",
		baseline, other);
}

static void search_and_prove(struct tuner *tuner)
{
	struct tuning *tuning = tuner->tuning;

	ARRAY_FOR_EACH(note, tuner->screening.notes)
		results_remark(&tuning->notes, "%s", *note);
	if (!is_worth_tuning(tuner))
		return;
	tuner_search(tuner);
	if (tuning->winner)
		tuner_prove(tuner);
	if (tuner_interruption(tuner) && tuning->proof.round_count < TUNE_FEWEST_ROUNDS) {
		free(tuning->reason);
		tuning->reason = must_strdup("It was interrupted before anything could be proved.");
	}
	if (tuning->trials.count > 1)
		note_short_windows(tuning);
}

struct error *tune(const struct tune_options *options, struct tuning *tuning, int *interrupted_by)
{
	static const char *const goals[] = { "pause_per_iteration", "time", "request_p99" };
	struct tuner tuner = { .options = options,
			       .tuning = tuning,
			       .benchmark = *options->benchmark,
			       .random = (uint64_t)options->turns.seed << 32,
			       .start_ns = monotonic_ns() };
	struct iteration_plan *plan = &tuner.benchmark.iterations;

	tuner.end_ns = tuner.start_ns + options->budget_ns;
	tuner.shared = (struct side_shared){
		.timeout_ns = options->turns.timeout_ns,
		.memory = { .on_warning = options->on_warning, .notes = &tuning->notes },
		.on_tick = tuner_tick,
		.context = &tuner,
	};
	*plan = (struct iteration_plan){
		.warmup = measured(options->warmup) ? (size_t)options->warmup : plan->warmup,
		.least = (size_t)measure_max(0, options->iterations),
	};
	tuning->command = must_strdup(options->side->command);
	tuning->benchmark = must_strdup(options->benchmark->name);
	tuning->goal = metric_named(goals[options->goal]);
	tuning->memory = metric_named(options->benchmark->load ? "peak_pss" : "peak_rss");
	tuning->most_memory_growth = options->most_memory_growth;

	struct error *err = side_shared_open(&tuner.shared, options->turns.cpu);
	if (!err)
		err = error_wrap(measure_baseline(&tuner), "cannot tune %s", options->side->name);
	if (!err)
		search_and_prove(&tuner);
	*interrupted_by = tuner_interruption(&tuner);
	side_shared_close(&tuner.shared);
	observation_deinit(&tuner.baseline);
	results_deinit(&tuner.screening);
	free(tuner.step);
	return err;
}
