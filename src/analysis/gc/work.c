#include "analysis/gc/work.h"

#include <math.h>

#include "analysis/gc/gc_sum.h"

void gc_work_add_collection(struct gc_work *work, const struct collection *collection)
{
	struct gc_work one = { 1, collection->marked_objects, collection->promoted_objects,
			       collection->remembered_objects, collection->mark };

	if (measured(collection->marked_objects))
		gc_work_merge(work, &one);
}

/* All means share one count, so a sum that lacks a collection becomes unknown. */
void gc_work_merge(struct gc_work *total, const struct gc_work *part)
{
	if (!total->collections) {
		*total = *part;
	} else if (part->collections) {
		total->collections += part->collections;
		measure_merge(&total->marked_objects, part->marked_objects);
		measure_merge(&total->promoted_objects, part->promoted_objects);
		measure_merge(&total->remembered_objects, part->remembered_objects);
		cost_merge(&total->mark, part->mark);
	}
}

static double ratio(int64_t sum, int64_t count)
{
	return measured(sum) && count > 0 ? (double)sum / (double)count : NAN;
}

double gc_work_per_collection(const struct gc_work *work, int64_t sum)
{
	return ratio(sum, work->collections);
}

double gc_work_per_object(const struct gc_work *work, int64_t sum)
{
	return ratio(sum, work->marked_objects);
}
