/*
 * The search is greedy, since one process can take half a minute. A lever (see runtimes/tuning.h)
 * is one idea, such as a larger heap; its strength says how far to take it, and its promise is the
 * share of the pause time that it could affect.
 *
 * Levers are added one at a time to the best candidate so far, the most promising first, and kept
 * only if they help. Then sizes are raised towards the memory limit. Last, each lever that is no
 * longer needed is removed.
 */
#include <stdlib.h>

#include "base/text.h"
#include "bench/tune/no_winner.h"
#include "bench/tune/rare_majors.h"
#include "bench/tune/tuner.h"

#define LEAST_PROMISE 0.02
/*
 * Once there is a winner, a lever with less promise than this is tried only if that leaves
 * SPARED_PROCESSES for two more rounds of the proof.
 */
#define GOOD_PROMISE 0.1
#define SPARED_PROCESSES 4
/* A lever that would replace a size that has already helped gets this share of its promise. */
#define REPLACEMENT_SHARE 0.05
/*
 * With time for fewer trials than this, a candidate that exceeds the memory limit is stopped early.
 */
#define FEW_TRIALS 10
#define MOST_PROCESSES_A_TRIAL 5
/* Processes are repeated only while this many trials would still fit the budget. */
#define WANTED_TRIALS 40
/*
 * Each repeat of a trial also needs this many --rounds, so that a short proof gets a short search.
 */
#define ROUNDS_FOR_A_REPEAT 4
#define MOST_REFINEMENTS 4
#define MOST_STEPS 8
/* Strengths that differ by a smaller factor are not told apart. */
#define LEAST_STEP 1.15
/* A candidate hangs if it takes this much longer than expected. Other load explains less. */
#define HANG_FACTOR 4
#define HANG_MARGIN_NS (2 * NS_PER_S)
/* The share of the allowed memory that the search uses, so that the proof does not just miss. */
#define MEMORY_MARGIN 0.96
#define NO_TRIAL SIZE_MAX

struct candidate {
	double strengths[MOST_LEVERS]; /* 0 for a lever that is not used. */
};

/* What the search knows of the trial with the same index. */
struct attempt {
	struct candidate candidate;
	struct observation seen;
	double pause_ms; /* For each iteration. */
	double worst_case_gain; /* The gain, less what window_bias.h could explain. */
};

struct search {
	struct tuner *tuner;
	struct tuning *tuning;
	const struct tuning_method *method;
	ARRAY(struct attempt) attempts;
	size_t repeats;
	double least_gain; /* A smaller ratio is noise, or not worth a setting. */
	bool tried[MOST_LEVERS];
	int64_t spared_processes; /* Left to the proof, on top of its fewest rounds. */
	bool out_of_time;
};

static int compare_numbers(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* Over the last trial's processes. */
static double median(const struct search *search, const struct metric *metric)
{
	const struct results *screening = &search->tuner->screening;
	size_t count = search->tuning->trials.items[search->tuning->trials.count - 1].processes;
	const struct run *runs = screening->runs.items + screening->runs.count - count;
	double values[MOST_PROCESSES_A_TRIAL];

	for (size_t i = 0; i < count; i++)
		values[i] = metric_value(metric, &runs[i], search->tuning->clock);
	qsort(values, count, sizeof(*values), compare_numbers);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double most_memory_mib(const struct tuning *tuning)
{
	return tuning->trials.items->memory_mib * (1 + MEMORY_MARGIN * tuning->most_memory_growth);
}

static void judge_last_trial(struct search *search)
{
	const struct tuning *tuning = search->tuning;
	const struct results *screening = &search->tuner->screening;
	size_t index = tuning->trials.count - 1;
	struct trial *trial = &tuning->trials.items[index], *baseline = tuning->trials.items;
	double iterations = (double)(tuning->iterations ?: 1);

	trial->value = median(search, tuning->goal);
	trial->memory_mib = median(search, tuning->memory);
	trial->collections = median(search, metric_named("collections_per_iteration")) * iterations;
	trial->majors = median(search, metric_named("majors_per_iteration")) * iterations;
	search->attempts.items[index].pause_ms =
		median(search, metric_named("pause_per_iteration"));
	trial->gain = baseline->value / trial->value;
	trial->memory_growth = trial->memory_mib / baseline->memory_mib - 1;
	search->attempts.items[index].worst_case_gain =
		trial->gain / exp(rare_majors_bias(tuning, screening, index));
	if (!index)
		return;
	if (trial->memory_mib > most_memory_mib(tuning)) {
		trial->outcome = TRIAL_OVER_MEMORY;
		if (trial->memory_growth <= tuning->most_memory_growth)
			results_remark(
				&search->tuning->notes,
				"The search passes over candidates that take more than %.3g%% more "
				"memory, so that the proof does not just miss --max-memory.",
				100 * MEMORY_MARGIN * tuning->most_memory_growth);
	} else if (isnan(trial->value + trial->memory_mib)) {
		trial->outcome = TRIAL_FAILED;
		trial->failure = must_strdup("its figures could not be measured");
	} else if (trial->gain > search->least_gain &&
		   !(search->attempts.items[index].worst_case_gain > 0)) {
		trial->outcome = TRIAL_TOO_FEW_COLLECTIONS;
	}
}

static void run_last_trial(struct search *search)
{
	struct tuner *tuner = search->tuner;
	size_t index = search->tuning->trials.count - 1;
	struct trial *trial = &search->tuning->trials.items[index];
	struct observation *seen = &search->attempts.items[index].seen;
	CLEANUP(side_deinit) struct side side = tuner_side_with(tuner, &trial->choices);

	tuner_begin_step(tuner, "%s", index ? trial->settings : "the baseline");
	while (trial->processes < search->repeats) {
		int64_t hang_limit_ns = HANG_FACTOR * tuner->process_ns + HANG_MARGIN_NS;
		/* A slow candidate may take the proof's spare process, but no more. */
		int64_t left_ns = tuner_time_to_search_ns(tuner) + tuner->process_ns;
		struct observation latest;

		tuner->deadline_ns = monotonic_ns() + measure_min(hang_limit_ns, left_ns);
		CLEANUP(error_freep) struct error *err = tuner_measure(tuner, &side, &latest);
		if (!err) {
			observation_deinit(seen);
			*seen = latest;
			trial->processes++;
			continue;
		}
		if (!index)
			break;
		trial->outcome = TRIAL_FAILED;
		trial->failure =
			!tuner->overdue ? must_strdup(err->message)
			: left_ns < hang_limit_ns
				? must_strdup("it was stopped to leave time for the proof")
				: must_format("it was stopped after %.1f s, as it seemed to hang",
					      (double)hang_limit_ns / NS_PER_S);
		return;
	}
	judge_last_trial(search);
}

static struct trial trial_of(const struct search *search, const struct candidate *candidate)
{
	struct trial trial = { .settings = must_strdup("") };

	trial.value = trial.memory_mib = trial.collections = trial.majors = NAN;
	trial.gain = trial.memory_growth = NAN;
	for (size_t l = 0; l < search->method->lever_count; l++)
		if (candidate->strengths[l] > 0)
			search->method->levers[l].derive(&search->tuner->baseline,
							 candidate->strengths[l], &trial.choices);
	ARRAY_FOR_EACH(choice, trial.choices) {
		CLEANUP_FREE char *before = trial.settings;

		trial.settings = must_format("%s%s%s", before, *before ? " " : "", choice->spelled);
	}
	return trial;
}

/* Returns the trial with those settings, which may be an earlier one. NO_TRIAL if time is up. */
static size_t try_candidate(struct search *search, struct candidate candidate)
{
	struct tuner *tuner = search->tuner;
	struct tuning *tuning = search->tuning;
	struct trial trial = trial_of(search, &candidate);
	size_t index = 0;

	while (index < tuning->trials.count &&
	       !text_equal(tuning->trials.items[index].settings, trial.settings))
		index++;

	bool is_new = index == tuning->trials.count;
	bool fits = tuner_time_to_search_ns(tuner) >=
		    ((int64_t)search->repeats + search->spared_processes) * tuner->process_ns;
	search->out_of_time |= is_new && !fits;
	if (!is_new || !fits || tuner_interruption(tuner)) {
		choices_deinit(&trial.choices);
		free(trial.settings);
		return is_new ? NO_TRIAL : index;
	}
	*ARRAY_PUSH(tuning->trials) = trial;
	ARRAY_PUSH(search->attempts)->candidate = candidate;
	run_last_trial(search);
	return index;
}

static struct candidate with_lever(const struct search *search, size_t trial, size_t lever,
				   double strength)
{
	const struct lever *levers = search->method->levers;
	struct candidate candidate = search->attempts.items[trial].candidate;

	for (size_t l = 0; levers[lever].group && l < search->method->lever_count; l++)
		if (levers[l].group == levers[lever].group)
			candidate.strengths[l] = 0;
	candidate.strengths[lever] = strength;
	return candidate;
}

/* Counts of collections vary far less than times, so a larger size must also lower a count. */
static bool keep_if_better(struct search *search, size_t index, size_t lever)
{
	const struct trial *trial = &search->tuning->trials.items[index];
	const struct trial *best = &search->tuning->trials.items[search->tuning->winner];

	if (trial->outcome != TRIAL_MEASURED || !(trial->gain > best->gain * search->least_gain))
		return false;
	if (search->method->levers[lever].type == LEVER_SIZE &&
	    trial->collections >= best->collections && trial->majors >= best->majors)
		return false;
	/* The p99 of one process is too noisy to go by alone, so the pauses must be less too. */
	if (search->tuner->options->goal == GOAL_P99 &&
	    search->attempts.items[index].pause_ms * search->least_gain >
		    search->attempts.items[search->tuning->winner].pause_ms)
		return false;
	search->tuning->winner = index;
	return true;
}

/* Memory grows about in line with a strength, so two trials tell where the limit lies. */
static double strength_at_limit(const struct search *search, double low, double low_growth,
				double high, double high_growth)
{
	double room = 0.9 * search->tuning->most_memory_growth - low_growth;

	if (!(high_growth > low_growth))
		return INFINITY;
	return low + (high - low) * room / (high_growth - low_growth);
}

/*
 * Tries up to `tries` strengths of a lever, starting at `strength`. With `stops_at_fit` it stops at
 * the first that fits the memory limit, to leave time for other levers.
 */
static void adjust(struct search *search, size_t lever, double strength, size_t tries,
		   bool stops_at_fit)
{
	struct tuning *tuning = search->tuning;
	size_t most_trials = tuning->trials.count + tries;
	double too_strong = INFINITY;

	/* A strength that rounds to the settings of an earlier trial takes a step, but no try. */
	for (int step = 0; step < MOST_STEPS && tuning->trials.count < most_trials; step++) {
		size_t from = tuning->winner;
		size_t index = try_candidate(search, with_lever(search, from, lever, strength));

		if (index == NO_TRIAL)
			return;

		const struct trial *trial = &tuning->trials.items[index];
		double low = search->attempts.items[from].candidate.strengths[lever];
		double at_limit =
			strength_at_limit(search, low, tuning->trials.items[from].memory_growth,
					  strength, trial->memory_growth);
		bool better = keep_if_better(search, index, lever);

		if (search->method->levers[lever].type != LEVER_SIZE)
			return;
		if (trial->outcome == TRIAL_MEASURED) {
			low = strength;
			strength = fmin(fmin(2 * strength, at_limit), (strength + too_strong) / 2);
			if (stops_at_fit || (!better && index != from && step > 0))
				return;
		} else {
			too_strong = strength;
			strength = trial->outcome == TRIAL_OVER_MEMORY && at_limit > low
					   ? fmin(at_limit, strength / LEAST_STEP)
					   : (low + strength) / 2;
		}
		if (strength < LEAST_STEP * low)
			return;
	}
}

/* Whether the best candidate has a size that this lever would replace. */
static bool replaces_chosen_size(const struct search *search, size_t lever)
{
	const struct lever *levers = search->method->levers;
	const struct candidate *best = &search->attempts.items[search->tuning->winner].candidate;

	for (size_t l = 0; levers[lever].group && l < search->method->lever_count; l++)
		if (levers[l].group == levers[lever].group && levers[l].type == LEVER_SIZE &&
		    best->strengths[l] > 0)
			return true;
	return false;
}

/* The untried lever with the most promise for the best candidate so far; lever_count if none. */
static size_t next_lever(struct search *search)
{
	struct observation *seen = &search->attempts.items[search->tuning->winner].seen;
	size_t next = search->method->lever_count;
	double most = LEAST_PROMISE;

	if (!search->tuning->winner)
		seen = &search->tuner->baseline;
	seen->wants_short_pauses = search->tuner->baseline.wants_short_pauses;
	for (size_t l = 0; l < search->method->lever_count; l++) {
		const struct lever *lever = &search->method->levers[l];
		double promise = lever->promise(seen) *
				 (replaces_chosen_size(search, l) ? REPLACEMENT_SHARE : 1);

		if (!search->tried[l] && lever->type != LEVER_SAVER && promise > most) {
			next = l;
			most = promise;
		}
	}
	search->spared_processes =
		search->tuning->winner && most < GOOD_PROMISE ? SPARED_PROCESSES : 0;
	return next;
}

/* A lever that saves memory is tried on the fastest candidate, even if that was over the limit. */
static void try_saver(struct search *search, size_t lever)
{
	const struct tuning *tuning = search->tuning;
	size_t from = tuning->winner;

	for (size_t i = 0; i < tuning->trials.count; i++)
		if (tuning->trials.items[i].outcome == TRIAL_OVER_MEMORY &&
		    tuning->trials.items[i].gain >
			    tuning->trials.items[from].gain * search->least_gain)
			from = i;

	size_t index = try_candidate(search, with_lever(search, from, lever, 1));
	if (index != NO_TRIAL)
		keep_if_better(search, index, lever);
}

/* A lever that has not helped may have been too weak, so it too gets a second chance. */
static void refine(struct search *search, size_t lever)
{
	const struct candidate *best = &search->attempts.items[search->tuning->winner].candidate;
	double strength = best->strengths[lever];

	if (search->method->levers[lever].type == LEVER_SIZE && search->tried[lever])
		adjust(search, lever, strength ? 1.5 * strength : 1,
		       strength ? MOST_REFINEMENTS : MOST_REFINEMENTS / 2, false);
}

static void drop_if_useless(struct search *search, size_t lever)
{
	struct tuning *tuning = search->tuning;

	if (!search->attempts.items[tuning->winner].candidate.strengths[lever])
		return;

	size_t index = try_candidate(search, with_lever(search, tuning->winner, lever, 0));
	if (index == NO_TRIAL || !index)
		return;

	const struct trial *trial = &tuning->trials.items[index];
	if (trial->outcome == TRIAL_MEASURED && trial->gain > search->least_gain &&
	    trial->gain * search->least_gain >= tuning->trials.items[tuning->winner].gain)
		tuning->winner = index;
}

/* A gain that the edges of the windows could explain would fail its proof. */
static void prefer_provable(struct search *search)
{
	struct tuning *tuning = search->tuning;
	size_t best = 0;

	if (!tuning->winner ||
	    search->attempts.items[tuning->winner].worst_case_gain > search->least_gain)
		return;
	for (size_t i = 1; i < tuning->trials.count; i++)
		if (tuning->trials.items[i].outcome == TRIAL_MEASURED &&
		    search->attempts.items[i].worst_case_gain > search->least_gain &&
		    tuning->trials.items[i].gain > tuning->trials.items[best].gain)
			best = i;
	tuning->winner = best ?: tuning->winner;
}

void tuner_search(struct tuner *tuner)
{
	struct tuning *tuning = tuner->tuning;
	int64_t affordable =
		measure_min(tuner_time_to_search_ns(tuner) / (WANTED_TRIALS * tuner->process_ns),
			    tuner->options->most_rounds / ROUNDS_FOR_A_REPEAT);
	struct search search = {
		.tuner = tuner,
		.tuning = tuning,
		.method = tuning->method,
		.repeats = (size_t)measure_max(1, measure_min(affordable, MOST_PROCESSES_A_TRIAL)),
		/* GC is only a part of the whole time. */
		.least_gain = tuner->options->goal == GOAL_TIME ? 1.02 : 1.05,
	};
	size_t lever_count = search.method->lever_count;

	(void)ARRAY_PUSH(search.attempts);
	run_last_trial(&search);
	tuner->baseline_ns = tuner->process_ns;
	tuner->baseline_window_ns = tuner->window_ns;
	if (tuner_time_to_search_ns(tuner) < FEW_TRIALS * tuner->process_ns)
		tuner->rss_limit_bytes = most_memory_mib(tuning) * MIB;
	for (size_t lever; (lever = next_lever(&search)) < lever_count;) {
		search.tried[lever] = true;
		adjust(&search, lever, 1, 2, true);
	}
	for (size_t l = 0; l < lever_count; l++)
		if (search.method->levers[l].type == LEVER_SAVER &&
		    search.method->levers[l].promise(&tuner->baseline) > 0)
			try_saver(&search, l);
	for (size_t l = 0; l < lever_count; l++)
		refine(&search, l);
	for (size_t l = 0; l < lever_count; l++)
		drop_if_useless(&search, l);
	prefer_provable(&search);
	if (search.out_of_time && tuning->trials.count == 1)
		tuning->reason = why_no_trial(tuner->process_ns);
	else if (!tuning->winner)
		tuning->reason = must_strdup(why_no_winner(tuning, search.least_gain));
	if (search.out_of_time && tuning->trials.count > 1)
		results_remark(&tuning->notes, "The budget ended the search early, so a larger "
					       "--budget may find more.");
	ARRAY_FOR_EACH(attempt, search.attempts)
		observation_deinit(&attempt->seen);
	free(search.attempts.items);
}
