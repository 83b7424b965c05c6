#include "bench/memory_watch.h"

#include <inttypes.h>

#include "os/available_memory.h"

/* Available memory is not checked unless the sides are expected to grow by this much. */
#define LEAST_GROWTH_BYTES (8 << 20)

void memory_watch_check(struct memory_watch *watch, struct memory_use use)
{
	int64_t needed_bytes = use.largest_bytes * (int64_t)use.sides;

	if (needed_bytes - use.held_bytes < LEAST_GROWTH_BYTES ||
	    strings_find(&watch->warned_benchmarks, use.benchmark) < watch->warned_benchmarks.count)
		return;

	int64_t free_bytes = available_memory_bytes();
	if (free_bytes < 0 || needed_bytes <= use.held_bytes + free_bytes)
		return;
	CLEANUP_FREE char *text = must_format(
		"Keeping %zu sides alive on %s needs about %" PRId64
		" MiB, and there is room for %" PRId64
		" MiB. A side may be swapped out or killed; --serial runs one at a time.",
		use.sides, use.benchmark, needed_bytes >> 20, (use.held_bytes + free_bytes) >> 20);

	strings_add(&watch->warned_benchmarks, use.benchmark);
	strings_add(watch->notes, text);
	watch->on_warning(text);
}

void memory_watch_deinit(struct memory_watch *watch)
{
	strings_clear(&watch->warned_benchmarks);
}
