#include "logs/jvm/gc_ids.h"

#define WINDOW 64

void gc_ids_expect_after(struct gc_ids *ids, int64_t id)
{
	if (!ids->counting)
		*ids = (struct gc_ids){ .counting = true, .highest = id };
}

void gc_ids_saw(struct gc_ids *ids, int64_t id)
{
	int64_t step = id - ids->highest;

	if (!ids->counting || step <= -WINDOW)
		return;
	if (step <= 0) {
		ids->awaited &= ~(UINT64_C(1) << -step);
		return;
	}
	if (step >= WINDOW) {
		gc_ids_end(ids);
		ids->missing += step - WINDOW;
		ids->awaited = ~UINT64_C(1);
	} else {
		if (ids->awaited)
			ids->missing += __builtin_popcountll(ids->awaited >> (WINDOW - step));
		ids->awaited = ids->awaited << step | ((UINT64_C(1) << step) - 2);
	}
	ids->highest = id;
}

void gc_ids_end(struct gc_ids *ids)
{
	ids->missing += __builtin_popcountll(ids->awaited);
	ids->awaited = 0;
}
