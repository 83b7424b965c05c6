/* The safepoints of a JVM, added up by what they were for. */
#pragma once

#include "base/memory.h"
#include "model/model.h"

struct safepoint_sum {
	int64_t count, total_ns, max_ns;
	int64_t reaching_ns; /* The part of the total until the last thread had stopped. */
};

struct safepoint_operation {
	char *name; /* NULL if the log does not name it. */
	struct safepoint_sum sum;
};

struct safepoint_figures {
	struct safepoint_sum all, gc, other;
	ARRAY(struct safepoint_operation) operations; /* Of `other`. Longest first, once ranked. */
	bool latest_was_gc;
	size_t latest_operation;
};

#define SAFEPOINT_SUM_EMPTY ((struct safepoint_sum){ 0, 0, 0, UNMEASURED })

void safepoint_figures_init(struct safepoint_figures *figures);
void safepoint_figures_deinit(struct safepoint_figures *figures);

/* Takes the three types of safepoint span. The time to reach one must come right after it. */
void safepoint_figures_add(struct safepoint_figures *figures, const struct span *span);
void safepoint_figures_merge(struct safepoint_figures *total, const struct safepoint_figures *part);
void safepoint_figures_rank(struct safepoint_figures *figures);

void safepoint_sum_add(struct safepoint_sum *total, struct safepoint_sum part);
