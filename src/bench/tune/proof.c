/*
 * The best of several noisy trials looks better than it is. So the winner meets the baseline in
 * fresh rounds, and only those count. Their number depends on the clock alone, never on results.
 */
#include <inttypes.h>

#include "bench/tune/rare_majors.h"
#include "bench/tune/tuner.h"

/*
 * Three rounds give a very wide interval. Beyond four, longer windows help more than more rounds.
 */
#define ROUNDS_WITH_RARE_MAJORS 4
#define SPARE_TIME 1.08

/* More rounds would only repeat the same few majors, so spend spare time on more iterations. */
static void lengthen_windows(struct tuner *tuner)
{
	const struct tuning *tuning = tuner->tuning;
	const struct trial *baseline = tuning->trials.items;
	int64_t rounds = measure_min(ROUNDS_WITH_RARE_MAJORS, tuner->options->most_rounds);
	double round_ns = (double)(tuner->end_ns - monotonic_ns()) / (SPARE_TIME * (double)rounds);
	double more_ns = round_ns - (double)tuner_round_ns(tuner);
	int64_t windows_ns =
		measure_max(tuner->baseline_window_ns, tuner->window_ns) + tuner->window_ns;

	if (tuner->window_is_short && more_ns > 0 &&
	    fmin(baseline->majors, baseline[tuning->winner].majors) < TUNING_SEVERAL_MAJORS)
		tuner->benchmark.iterations.least +=
			(size_t)((double)tuning->iterations * more_ns / (double)windows_ns);
}

static void measure_rounds(struct tuner *tuner, const struct round_plan *plan)
{
	struct results *proof = &tuner->tuning->proof;
	int64_t round_ns = 0;

	tuner->shared.stops_waiting_sides = !plan->serial;
	/*
	 * The fewest rounds are begun even if time looks short: one that is cut off is just
	 * dropped.
	 */
	while (proof->round_count < tuner->options->most_rounds && !tuner_interruption(tuner) &&
	       (proof->round_count < TUNE_FEWEST_ROUNDS ||
		monotonic_ns() + round_ns < tuner->end_ns)) {
		int64_t start_ns = monotonic_ns();

		tuner_begin_step(tuner, "the proof, round %" PRId64, proof->round_count + 1);
		if (!round_measure(&tuner->shared, plan, &tuner->benchmark, &tuner->random, proof))
			return;
		proof->round_count++;
		round_ns = monotonic_ns() - start_ns;
	}
}

static void allow_for_rare_majors(struct tuning *tuning)
{
	double allowance = rare_majors_allowance(tuning, &tuning->proof, 1);

	ARRAY_FOR_EACH(row, tuning->comparison.rows) {
		if (row->metric != tuning->goal || isnan(allowance) ||
		    !(row->p_adjusted < COMPARISON_LEVEL && row->ratio.value > 1))
			continue;
		row->too_few_collections = !(log(row->ratio.low) > allowance);
		row->verdict = row->too_few_collections ? VERDICT_NONE : VERDICT_BETTER;
		tuning->worst_case_gain = row->ratio.value / exp(allowance);
	}
}

/* NULL if there is none. */
static char *find_objection(const struct tuning *tuning)
{
	const struct results *proof = &tuning->proof;
	const struct comparison_row *goal = tuning_proof_of(tuning, tuning->goal);
	const struct comparison_row *memory = tuning_proof_of(tuning, tuning->memory);

	if (proof->failures.count)
		return must_format("In the proof, %s failed: %s.",
				   proof->sides.items[proof->failures.items->side],
				   proof->failures.items->reason);
	if (proof->round_count < TUNE_FEWEST_ROUNDS || !goal || !memory)
		return must_format("A proof needs %d rounds, and there was time for %" PRId64
				   "; raise --budget.",
				   TUNE_FEWEST_ROUNDS, proof->round_count);
	if (goal->too_few_collections)
		return must_strdup("The proof had too few collections to judge the best candidate; "
				   "raise --budget or --bench.");
	if (goal->verdict != VERDICT_BETTER)
		return must_strdup("The best candidate was not clearly better in fresh rounds.");

	double growth = 1 / memory->ratio.value - 1;
	if (!(growth <= tuning->most_memory_growth))
		return must_format("In fresh rounds the best candidate took %.1f%% more memory, "
				   "which is more than --max-memory allows.",
				   100 * growth);
	return NULL;
}

void tuner_prove(struct tuner *tuner)
{
	struct tuning *tuning = tuner->tuning;
	CLEANUP(side_deinit)
	struct side tuned = tuner_side_with(tuner, &tuning->trials.items[tuning->winner].choices);
	const struct side sides[] = { *tuner->options->side, tuned };
	struct round_plan plan = { .sides = sides,
				   .side_count = ARRAY_SIZE(sides),
				   .serial = tuner->options->turns.serial };
	metric_set chosen = metric_bit(tuning->goal) | metric_bit(tuning->memory) |
			    metric_bit(metric_named("time")) |
			    metric_bit(metric_named("pause_per_iteration"));

	if (tuner->benchmark.load)
		chosen |= metric_bit(metric_named("request_p50")) |
			  metric_bit(metric_named("request_p99"));
	tuning->tuned_command = must_strdup(tuned.command);
	results_side(&tuning->proof, "baseline", sides[0].command);
	results_side(&tuning->proof, tuned.name, tuned.command);
	lengthen_windows(tuner);
	tuning->proof_iterations = tuning->iterations ? tuner->benchmark.iterations.least : 0;
	measure_rounds(tuner, &plan);
	comparison_init(&tuning->comparison, &tuning->proof,
			(struct comparison_options){ tuning->clock, chosen });
	allow_for_rare_majors(tuning);
	tuning->reason = find_objection(tuning);
	tuning->proved = !tuning->reason;
}
