/* Which lines account for a difference in the objects or bytes that two sides allocate. */
#pragma once

#include "compare/results.h"
#include "compare/statistics.h"

#define MOST_CHANGED_LINES 5

/* For each iteration. */
struct line_change {
	const struct allocation_line *line; /* The candidate's, or else the baseline's. */
	double baseline, candidate;
	struct estimate change;
};

struct allocation_change {
	size_t benchmark, side;
	enum allocated what;
	/*
	 * Of all lines: the counted figures where there are any, and otherwise the samples' sums.
	 */
	double baseline, candidate;
	struct line_change lines[MOST_CHANGED_LINES]; /* The largest change first. */
	size_t line_count;
};

/* A comparison has an item only if its totals differ. */
struct allocation_changes {
	ARRAY(struct allocation_change) items;
	bool sampled; /* Both sides of some comparison were, in at least two rounds. */
};

/* The result must not outlive the results. */
struct allocation_changes allocation_changes_of(const struct results *results);
void allocation_changes_deinit(struct allocation_changes *changes);
