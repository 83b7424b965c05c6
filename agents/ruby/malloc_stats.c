/*
 * glibc walks its free lists under their locks to answer, so the time grows with fragmentation.
 * Each reading is timed: readings take a thousandth of the time, or a hundredth if majors are
 * frequent. After one that takes over SLOWEST_NS there are no more. A hook only sets `due`; the
 * job does the rest.
 */
#include "ruby/malloc_stats.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>

#include "common/profile.h"
#include "model/counter_names.h"
#include "ruby/gc/gc_counters.h"

#define REST_FACTOR 1000
#define LEAST_REST_NS (50 * NS_PER_MS)
#define REST_AFTER_MINOR_NS NS_PER_S
#define SLOWEST_NS (20 * NS_PER_MS)

enum due { NOT_DUE, DUE_AFTER_MINOR, DUE_AFTER_MAJOR };

/* struct mallinfo2, which older headers lack. */
struct glibc_figures {
	size_t arena_bytes, unused[3], mapped_bytes, also_unused[2], used_bytes, free_bytes,
		top_bytes;
};

struct usage {
	size_t used_bytes, free_bytes;
};

static struct {
	struct glibc_figures (*mallinfo2)(void);
	int (*mallctl)(const char *name, void *old, size_t *old_size, void *new, size_t new_size);
	_Atomic int64_t last_ns, rest_ns;
	_Atomic uint32_t major_count;
	_Atomic enum due due;
	_Atomic bool on;
} stats;

/* A function describes the malloc in use only if both come from one library. */
static void *find_beside_malloc(const char *name)
{
	void *function = dlsym(RTLD_DEFAULT, name), *allocate = dlsym(RTLD_DEFAULT, "malloc");
	Dl_info first, second;

	return function && dladdr(function, &first) && dladdr(allocate, &second) &&
			       first.dli_fbase == second.dli_fbase
		       ? function
		       : NULL;
}

static bool read_jemalloc(struct usage *usage)
{
	size_t size = sizeof(size_t), resident, metadata;
	uint64_t epoch = 1;

	if (stats.mallctl("epoch", NULL, NULL, &epoch, sizeof(epoch)) ||
	    stats.mallctl("stats.allocated", &usage->used_bytes, &size, NULL, 0) ||
	    stats.mallctl("stats.resident", &resident, &size, NULL, 0) ||
	    stats.mallctl("stats.metadata", &metadata, &size, NULL, 0))
		return false;
	usage->free_bytes = resident > usage->used_bytes + metadata
				    ? resident - usage->used_bytes - metadata
				    : 0;
	return true;
}

static bool read_usage(struct usage *usage)
{
	if (stats.mallctl)
		return read_jemalloc(usage);
	if (!stats.mallinfo2)
		return false;

	struct glibc_figures figures = stats.mallinfo2();
	*usage = (struct usage){ figures.used_bytes + figures.mapped_bytes, figures.free_bytes };
	return true;
}

static void take_reading(bool after_major)
{
	int64_t before_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	struct usage usage = { 0 };

	stats.on = read_usage(&usage);
	if (!stats.on) {
		profile_send_note(NOTE_INFO, "malloc_unknown",
				  "This process's malloc does not tell how much it has in use; "
				  "glibc's from 2.33 and jemalloc do.");
		return;
	}

	int64_t cost_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;
	profile_send_counter(COUNTER_MALLOC_USED, (int64_t)usage.used_bytes);
	profile_send_counter(COUNTER_MALLOC_FREE, (int64_t)usage.free_bytes);
	if (after_major)
		profile_send_counter(COUNTER_MALLOC_LIVE, (int64_t)usage.used_bytes);
	stats.last_ns = monotonic_ns();
	stats.rest_ns = LEAST_REST_NS + cost_ns * REST_FACTOR;
	stats.on = cost_ns <= SLOWEST_NS;
	if (!stats.on)
		profile_send_note(NOTE_WARNING, "malloc_slow",
				  "malloc took over 20 ms to add up its free blocks, so it was not "
				  "asked again. Its figures are from that moment.");
}

void malloc_stats_start(bool wanted)
{
	struct wire_gc_event state;

	stats.on = false;
	stats.due = NOT_DUE;
	if (!wanted)
		return;
	stats.mallctl = find_beside_malloc("mallctl");
	stats.mallinfo2 = find_beside_malloc("mallinfo2");
	gc_counters_read_state(&state);
	stats.major_count = state.major_count;
	take_reading(false);
}

bool malloc_stats_on_sweep_end(int64_t now_ns, uint32_t major_count)
{
	bool major = atomic_exchange(&stats.major_count, major_count) != major_count;
	int64_t rested_ns = now_ns - stats.last_ns;

	/* Majors are rare and tell the most, so a reading after a minor must not displace one. */
	if (!stats.on ||
	    rested_ns < (major ? stats.rest_ns / 10 : stats.rest_ns + REST_AFTER_MINOR_NS))
		return false;
	stats.due = major ? DUE_AFTER_MAJOR : DUE_AFTER_MINOR;
	return true;
}

void malloc_stats_flush(void)
{
	enum due due = atomic_exchange(&stats.due, NOT_DUE);

	if (stats.on && due != NOT_DUE)
		take_reading(due == DUE_AFTER_MAJOR);
}
