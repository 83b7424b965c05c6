#include "analysis/gc/safepoint_figures.h"

#include <stdlib.h>

#include "base/text.h"

/* A file can name any number of operations; those past this many are added up as one. */
#define MOST_OPERATIONS 64

void safepoint_figures_init(struct safepoint_figures *figures)
{
	*figures = (struct safepoint_figures){
		.all = SAFEPOINT_SUM_EMPTY,
		.gc = SAFEPOINT_SUM_EMPTY,
		.other = SAFEPOINT_SUM_EMPTY,
	};
}

void safepoint_figures_deinit(struct safepoint_figures *figures)
{
	ARRAY_FOR_EACH(operation, figures->operations)
		free(operation->name);
	free(figures->operations.items);
}

void safepoint_sum_add(struct safepoint_sum *total, struct safepoint_sum part)
{
	total->count += part.count;
	measure_add(&total->total_ns, part.total_ns);
	measure_add(&total->reaching_ns, part.reaching_ns);
	total->max_ns = measure_max(total->max_ns, part.max_ns);
}

static size_t find_operation(const struct safepoint_figures *figures, const char *name)
{
	size_t index = 0;

	while (index < figures->operations.count &&
	       !text_equal(figures->operations.items[index].name, name))
		index++;
	return index;
}

static size_t find_or_add_operation(struct safepoint_figures *figures, const char *name)
{
	size_t index = find_operation(figures, name);

	if (index == figures->operations.count && index >= MOST_OPERATIONS) {
		name = "other";
		index = find_operation(figures, name);
	}
	if (index == figures->operations.count)
		*ARRAY_PUSH(figures->operations) =
			(struct safepoint_operation){ must_strdup(name), SAFEPOINT_SUM_EMPTY };
	return index;
}

void safepoint_figures_add(struct safepoint_figures *figures, const struct span *span)
{
	struct safepoint_sum part = { 1, span->wall_ns, span->wall_ns, UNMEASURED };

	if (span->type == SPAN_REACHING_SAFEPOINT) {
		if (!figures->all.count)
			return;
		part = (struct safepoint_sum){ .reaching_ns = span->wall_ns };
	} else {
		figures->latest_was_gc = span->type == SPAN_GC_SAFEPOINT;
		if (!figures->latest_was_gc)
			figures->latest_operation = find_or_add_operation(figures, span->name);
	}
	safepoint_sum_add(&figures->all, part);
	safepoint_sum_add(figures->latest_was_gc ? &figures->gc : &figures->other, part);
	if (!figures->latest_was_gc)
		safepoint_sum_add(&figures->operations.items[figures->latest_operation].sum, part);
}

void safepoint_figures_merge(struct safepoint_figures *total, const struct safepoint_figures *part)
{
	safepoint_sum_add(&total->all, part->all);
	safepoint_sum_add(&total->gc, part->gc);
	safepoint_sum_add(&total->other, part->other);
	ARRAY_FOR_EACH(operation, part->operations) {
		size_t index = find_or_add_operation(total, operation->name);

		safepoint_sum_add(&total->operations.items[index].sum, operation->sum);
	}
}

static int longest_first(const void *left, const void *right)
{
	const struct safepoint_operation *a = left, *b = right;

	return (a->sum.total_ns < b->sum.total_ns) - (a->sum.total_ns > b->sum.total_ns);
}

void safepoint_figures_rank(struct safepoint_figures *figures)
{
	if (figures->operations.count)
		qsort(figures->operations.items, figures->operations.count,
		      sizeof(struct safepoint_operation), longest_first);
}
