/* How many objects the collector marked, summed over the collections that reported it. */
#pragma once

#include "model/model.h"

struct gc_work {
	int64_t collections;
	int64_t marked_objects, promoted_objects, remembered_objects;
	struct cost mark; /* Of the same collections. */
};

#define GC_WORK_NONE ((struct gc_work){ 0, UNMEASURED, UNMEASURED, UNMEASURED, COST_UNMEASURED })

void gc_work_add_collection(struct gc_work *work, const struct collection *collection);
void gc_work_merge(struct gc_work *total, const struct gc_work *part);

/* `sum` is one of the work's fields. Each returns NAN if it is unknown. */
double gc_work_per_collection(const struct gc_work *work, int64_t sum);
double gc_work_per_object(const struct gc_work *work, int64_t sum);
