#include "compare/function_changes.h"

#include <math.h>
#include <stdlib.h>

#include "base/dictionary.h"

/*
 * A function is tested if it has about 20 samples, and 1% of its part, on both sides together. The
 * rule looks at no difference between the sides, so it favours no outcome.
 */
#define LEAST_TESTED_MS 20
#define LEAST_TESTED_SHARE 0.01

struct pooled_function {
	const char *name;
	double ms;
};

/* One part of one benchmark, on the baseline and a candidate. */
struct group {
	struct function_change first; /* What its rows have in common. */
	struct run_list baseline, candidate; /* The runs in which that part was seen. */
	bool paired;
};

static struct run_list runs_of(const struct results *results, const struct function_change *row,
			       size_t side)
{
	struct run_list found = { 0 };

	ARRAY_FOR_EACH(run, results->runs)
		if (run->benchmark == row->benchmark && run->side == side &&
		    run->functions.collections[row->part] > 0)
			*ARRAY_PUSH(found) = run;
	return found;
}

static double ms_per_collection(const struct run *run, const struct function_change *row)
{
	return function_times_ms(&run->functions, row->name, row->part) /
	       (double)run->functions.collections[row->part];
}

static struct estimate mean_of(const struct run_list *side, const struct function_change *row)
{
	struct moments moments = { 0 };

	ARRAY_FOR_EACH(run, *side)
		moments_add(&moments, ms_per_collection(*run, row));
	return estimate_mean(&moments);
}

static struct estimate change_of(const struct group *group, const struct function_change *row)
{
	struct estimate parts[] = { row->candidate, row->baseline };
	struct moments differences = { 0 };

	parts[1].value = -parts[1].value;
	if (!group->paired)
		return estimate_sum(parts, ARRAY_SIZE(parts));
	for (size_t i = 0; i < group->baseline.count; i++)
		moments_add(&differences, ms_per_collection(group->candidate.items[i], row) -
						  ms_per_collection(group->baseline.items[i], row));
	return estimate_mean(&differences);
}

static void add_row(struct function_changes *changes, const struct group *group, const char *name)
{
	struct function_change row = group->first;

	row.name = name;
	row.rounds = group->candidate.count;
	if (row.side && group->baseline.count < row.rounds)
		row.rounds = group->baseline.count;
	row.baseline = mean_of(&group->baseline, &row);
	row.candidate = mean_of(&group->candidate, &row);
	row.change = change_of(group, &row);
	/*
	 * Sample counts are small integers, so rounds can agree exactly by luck: claim no interval.
	 */
	if (!(row.change.error > 1e-9 * (row.baseline.value + row.candidate.value)))
		row.change.error = NAN;
	*ARRAY_PUSH(changes->rows) = row;
}

static double pool(struct dictionary *pooled, const struct run_list *side, enum collector_part part)
{
	double all_ms = 0;

	ARRAY_FOR_EACH(run, *side) {
		ARRAY_FOR_EACH(function, (*run)->functions.functions) {
			size_t size = strlen(function->name) + 1;
			struct pooled_function *sum =
				dictionary_find(pooled, function->name, size)
					?: dictionary_add(pooled, function->name, size,
							  sizeof(*sum));

			sum->name = function->name;
			sum->ms += function->self_ms[part];
			all_ms += function->self_ms[part];
		}
	}
	return all_ms;
}

static double size_of(const struct function_change *row)
{
	return row->side ? fabs(row->candidate.value - row->baseline.value) : row->candidate.value;
}

static int compare_sizes(const void *a, const void *b)
{
	const struct function_change *left = a, *right = b;

	return (size_of(left) < size_of(right)) - (size_of(left) > size_of(right))
		       ?: strcmp(left->name, right->name);
}

/* A run with few samples may get names_inlined wrong, so each run is weighted by its time. */
static bool names_inlined(const struct run_list *side, enum collector_part part)
{
	double balance = 0;

	ARRAY_FOR_EACH(run, *side) {
		double ms = function_times_ms(&(*run)->functions, NULL, part);

		balance += (*run)->functions.names_inlined ? ms : -ms;
	}
	return balance > 0;
}

static void add_rows(struct function_changes *changes, const struct group *group)
{
	CLEANUP(dictionary_deinit) struct dictionary pooled = { 0 };
	double all_ms = pool(&pooled, &group->baseline, group->first.part) +
			pool(&pooled, &group->candidate, group->first.part);

	if (all_ms < LEAST_TESTED_MS)
		return;
	add_row(changes, group, NULL);
	if (group->first.side && names_inlined(&group->baseline, group->first.part) !=
					 names_inlined(&group->candidate, group->first.part)) {
		changes->names_differ = true;
		return;
	}

	size_t first = changes->rows.count;
	ARRAY_FOR_EACH(value, pooled.values) {
		const struct pooled_function *function = *value;

		if (function->ms >= fmax(LEAST_TESTED_MS, all_ms * LEAST_TESTED_SHARE))
			add_row(changes, group, function->name);
	}
	qsort(changes->rows.items + first, changes->rows.count - first,
	      sizeof(struct function_change), compare_sizes);
}

static void add_group(struct function_changes *changes, const struct results *results,
		      struct function_change first)
{
	struct group group = { .first = first, .candidate = runs_of(results, &first, first.side) };

	if (first.side)
		group.baseline = runs_of(results, &first, 0);
	group.paired = run_lists_pair(&group.baseline, &group.candidate);
	if (group.candidate.count && (!first.side || group.baseline.count))
		add_rows(changes, &group);
	run_list_deinit(&group.baseline);
	run_list_deinit(&group.candidate);
}

static void give_verdicts(struct function_changes *changes)
{
	CLEANUP_FREE double *p = must_calloc(changes->rows.count + 1, sizeof(*p));

	for (size_t i = 0; i < changes->rows.count; i++)
		p[i] = estimate_p(changes->rows.items[i].change);
	holm_adjust(p, changes->rows.count);
	for (size_t i = 0; i < changes->rows.count; i++) {
		struct function_change *row = &changes->rows.items[i];

		row->p_adjusted = p[i];
		if (p[i] < COMPARISON_LEVEL)
			row->verdict = row->change.value < 0 ? VERDICT_BETTER : VERDICT_WORSE;
		else if (!isnan(p[i]))
			row->verdict = VERDICT_INCONCLUSIVE;
	}
}

struct function_changes function_changes_of(const struct results *results)
{
	struct function_changes changes = { 0 };
	struct function_change row = { 0 };

	ARRAY_FOR_EACH(run, results->runs)
		changes.sampled |= run->functions.sampled;
	for (; changes.sampled && row.benchmark < results->benchmarks.count; row.benchmark++)
		for (row.side = results->sides.count > 1; row.side < results->sides.count;
		     row.side++)
			for (row.part = 0; row.part < PART_COUNT; row.part++)
				add_group(&changes, results, row);
	give_verdicts(&changes);
	return changes;
}

void function_changes_deinit(struct function_changes *changes)
{
	free(changes->rows.items);
}
