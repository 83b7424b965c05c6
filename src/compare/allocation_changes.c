#include "compare/allocation_changes.h"

#include <math.h>
#include <stdlib.h>

#include "base/dictionary.h"
#include "compare/metrics.h"

#define LEAST_DIFFERENCE 0.001
/* A line is named if it makes this share of the difference, and its own change is no noise. */
#define LEAST_SHARE 0.05
#define LINE_LEVEL 0.01

enum { BASELINE, CANDIDATE };

struct line_sums {
	const struct allocation_line *line;
	double in_run; /* Several lines of one process can have the same key. */
	struct moments amounts[2];
};

struct side_sums {
	struct moments counted, sampled;
};

static void add_run(struct dictionary *lines, const struct run *run, enum allocated what,
		    size_t which, struct side_sums *side)
{
	double total = 0;

	ARRAY_FOR_EACH(line, run->allocation_lines.lines) {
		size_t size = strlen(line->key);
		struct line_sums *sums =
			dictionary_find(lines, line->key, size)
				?: dictionary_add(lines, line->key, size, sizeof(*sums));

		sums->line = line;
		sums->in_run += line->amounts[what];
		total += line->amounts[what];
	}
	ARRAY_FOR_EACH(value, lines->values) {
		struct line_sums *sums = *value;

		/* It had no sample in the runs before it was first seen. */
		while (sums->amounts[which].count < side->sampled.count)
			moments_add(&sums->amounts[which], 0);
		moments_add(&sums->amounts[which], sums->in_run);
		sums->in_run = 0;
	}
	moments_add(&side->sampled, total);
}

static struct side_sums add_side(struct dictionary *lines, const struct results *results,
				 const struct allocation_change *change, size_t which)
{
	size_t field = change->what == ALLOCATED_OBJECTS ? FIELD_OBJECTS : FIELD_ALLOCATED_BYTES;
	struct side_sums side = { 0 };

	ARRAY_FOR_EACH(run, results->runs) {
		if (run->benchmark != change->benchmark ||
		    run->side != (which == CANDIDATE ? change->side : 0))
			continue;
		moments_add(&side.counted,
			    run_mean(run, field, run->warmup, run->iterations.count));
		if (run->allocation_lines.sampled[change->what])
			add_run(lines, run, change->what, which, &side);
	}
	return side;
}

static struct line_change change_of(struct line_sums *sums, double baseline_runs)
{
	while (sums->amounts[BASELINE].count < baseline_runs)
		moments_add(&sums->amounts[BASELINE], 0);

	struct estimate parts[] = { estimate_mean(&sums->amounts[BASELINE]),
				    estimate_mean(&sums->amounts[CANDIDATE]) };
	struct line_change change = { .line = sums->line,
				      .baseline = parts[BASELINE].value,
				      .candidate = parts[CANDIDATE].value };

	parts[BASELINE].value = -parts[BASELINE].value;
	change.change = estimate_sum(parts, ARRAY_SIZE(parts));
	return change;
}

static void offer_line(struct allocation_change *change, struct line_change line)
{
	double size = fabs(line.change.value);

	if (size < LEAST_SHARE * fabs(change->candidate - change->baseline) ||
	    !(line.change.error == 0 || estimate_p(line.change) < LINE_LEVEL))
		return;

	size_t place = change->line_count;
	for (; place && fabs(change->lines[place - 1].change.value) < size; place--)
		if (place < MOST_CHANGED_LINES)
			change->lines[place] = change->lines[place - 1];
	if (place < MOST_CHANGED_LINES)
		change->lines[place] = line;
	change->line_count += change->line_count < MOST_CHANGED_LINES;
}

static void add_change(struct allocation_changes *changes, const struct results *results,
		       struct allocation_change change)
{
	CLEANUP(dictionary_deinit) struct dictionary lines = { 0 };
	struct side_sums a = add_side(&lines, results, &change, BASELINE);
	struct side_sums b = add_side(&lines, results, &change, CANDIDATE);
	bool counted = !isnan(a.counted.mean + b.counted.mean);

	if (a.sampled.count < 2 || b.sampled.count < 2)
		return;
	changes->sampled = true;
	change.baseline = counted ? a.counted.mean : a.sampled.mean;
	change.candidate = counted ? b.counted.mean : b.sampled.mean;
	if (fabs(change.candidate - change.baseline) <= LEAST_DIFFERENCE * change.baseline)
		return;
	ARRAY_FOR_EACH(value, lines.values)
		offer_line(&change, change_of(*value, a.sampled.count));
	/* Sums of samples differ by chance. */
	if (counted || change.line_count)
		*ARRAY_PUSH(changes->items) = change;
}

struct allocation_changes allocation_changes_of(const struct results *results)
{
	struct allocation_changes changes = { 0 };

	for (size_t benchmark = 0; benchmark < results->benchmarks.count; benchmark++)
		for (size_t side = 1; side < results->sides.count; side++)
			for (enum allocated what = 0; what < ALLOCATED_COUNT; what++)
				add_change(&changes, results,
					   (struct allocation_change){ .benchmark = benchmark,
								       .side = side,
								       .what = what });
	return changes;
}

void allocation_changes_deinit(struct allocation_changes *changes)
{
	free(changes->items.items);
}
