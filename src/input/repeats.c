#include "input/repeats.h"

#include <stdlib.h>

#include "input/survey.h"

#define FIRST_CAPACITY 256
#define MOST_STEPS 32
/* Threads may write their lines out of order by this much. */
#define DISORDER_NS (10 * NS_PER_MS)

struct remembered {
	uint64_t fingerprint;
	int64_t clock_ns, unix_ns;
	int64_t earlier; /* The previous one in its bucket. Records are counted from 1. */
};

/* It is brought up to date only when needed, since each entry costs a cache miss. */
struct repeats_index {
	int64_t count;
	int64_t latest[]; /* By bucket. There are as many as the ring has places. */
};

void repeats_begin_log(struct repeats *repeats)
{
	repeats->highest_stamp_ns = UNMEASURED;
	repeats->log_start = repeats->run_start = repeats->count;
	repeats->run_has_pause = repeats->after_repeat = false;
	repeats->highest_number = UNMEASURED;
	repeats->stamps_differ = false;
	repeats->last = log_record_new(RECORD_DETAIL, NULL);
	repeats->repeated_pauses = repeats->like_earlier_run = repeats->unexplained_restarts = 0;
}

/* One output may round to the millisecond where another does not. */
static bool stamps_agree(int64_t a, int64_t b)
{
	return !measured(a) || !measured(b) || llabs(a - b) < NS_PER_MS;
}

bool record_is_same(const struct log_record *a, const struct log_record *b)
{
	return a->fingerprint && a->fingerprint == b->fingerprint &&
	       stamps_agree(a->clock_ns, b->clock_ns) && stamps_agree(a->unix_ns, b->unix_ns);
}

static struct remembered *at(const struct repeats *repeats, int64_t index)
{
	return &repeats->ring[index & (repeats->capacity - 1)];
}

static bool matches(const struct remembered *old, const struct log_record *record)
{
	return old->fingerprint == record->fingerprint &&
	       stamps_agree(old->clock_ns, record->clock_ns) &&
	       stamps_agree(old->unix_ns, record->unix_ns);
}

/* Gives the index of the latest copy, or 0. */
static int64_t find(const struct repeats *repeats, const struct log_record *record)
{
	int64_t floor = measure_max(repeats->log_start, repeats->count - REPEATS_WINDOW);
	struct repeats_index *table = repeats->index;
	uint64_t mask = (uint64_t)repeats->capacity - 1;

	if (!table)
		return 0;
	for (table->count = measure_max(table->count, floor); table->count < repeats->count;) {
		struct remembered *added = at(repeats, ++table->count);

		added->earlier = table->latest[added->fingerprint & mask];
		table->latest[added->fingerprint & mask] = table->count;
	}

	int64_t index = table->latest[record->fingerprint & mask];
	for (int steps = 0; index > floor && steps < MOST_STEPS; steps++) {
		if (matches(at(repeats, index), record))
			return index;
		index = at(repeats, index)->earlier;
	}
	return 0;
}

bool repeats_include(const struct repeats *repeats, const struct log_record *record)
{
	return find(repeats, record);
}

static bool is_copy_of(const struct repeats *repeats, const struct log_record *record,
		       int64_t index)
{
	const struct remembered *old = at(repeats, index);

	if (record->may_have_twin && !repeats->after_repeat &&
	    record_order(&repeats->last, record) >= 0)
		return false;
	if (measured(old->unix_ns) && measured(record->unix_ns))
		return true;
	if (index <= repeats->run_start)
		return false;
	if (record->role == RECORD_HEADER || measured(record->number) ||
	    (measured(old->clock_ns) && measured(record->clock_ns)))
		return true;
	/* With nothing but its figures to go by, a record may be alike by chance. */
	return index == repeats->count && (record->role == RECORD_PAUSE ||
					   measured(old->unix_ns) != measured(record->unix_ns));
}

/* The ring grows before it wraps, so every record keeps its place. */
static void grow(struct repeats *repeats)
{
	repeats->capacity = repeats->capacity ? 16 * repeats->capacity : FIRST_CAPACITY;
	repeats->ring = must(
		reallocarray(repeats->ring, (size_t)repeats->capacity, sizeof(*repeats->ring)));
	free(repeats->index);
	repeats->index = must_calloc(1, sizeof(*repeats->index) +
						(size_t)repeats->capacity * sizeof(int64_t));
}
_Static_assert(FIRST_CAPACITY * 16 * 16 == REPEATS_WINDOW, "the ring must reach the window");

static int64_t stamp_of(const struct log_record *record)
{
	return measured(record->unix_ns) ? record->unix_ns : record->clock_ns;
}

static void remember(struct repeats *repeats, const struct log_record *record)
{
	int64_t number = measured(record->number) ? record->number : repeats->last.number;

	if (repeats->capacity < REPEATS_WINDOW && repeats->count + 1 >= repeats->capacity)
		grow(repeats);
	repeats->highest_stamp_ns = measure_max(repeats->highest_stamp_ns, stamp_of(record));
	*at(repeats, ++repeats->count) =
		(struct remembered){ record->fingerprint, record->clock_ns, record->unix_ns, 0 };
	repeats->stamps_differ |= repeats->last.fingerprint &&
				  (measured(record->clock_ns) != measured(repeats->last.clock_ns) ||
				   measured(record->unix_ns) != measured(repeats->last.unix_ns));
	repeats->last.fingerprint = record->fingerprint;
	repeats->last.clock_ns = record->clock_ns;
	repeats->last.unix_ns = record->unix_ns;
	repeats->last.number = number;
	repeats->highest_number =
		record->begins_run ? number : measure_max(repeats->highest_number, number);
}

/* As find, but faster for a log that is in order, where a copy can only be among the last few. */
static int64_t find_nearby(const struct repeats *repeats, const struct log_record *record)
{
	bool dated = measured(record->unix_ns);
	int64_t stamp_ns = stamp_of(record);
	/* A pause is also compared with those of earlier runs, until enough were alike. */
	bool is_compared = record->role == RECORD_PAUSE && !dated &&
			   repeats->run_start > repeats->log_start &&
			   repeats->like_earlier_run < SURVEY_FIRST_RECORDS &&
			   repeats->count - repeats->run_start < MOST_STEPS;

	if (repeats->stamps_differ || is_compared || repeats->after_repeat ||
	    (record->begins_run && dated))
		return find(repeats, record);
	/* Without a date, this begins a new run, unless its line was written twice. */
	if (record->begins_run && repeats->run_has_pause && repeats->count > repeats->log_start)
		return matches(at(repeats, repeats->count), record) ? repeats->count : 0;
	if (dated == measured(repeats->last.unix_ns) && measured(repeats->highest_stamp_ns) &&
	    stamp_ns - repeats->highest_stamp_ns >= NS_PER_MS)
		return 0;
	for (int64_t index = repeats->count;
	     index > measure_max(repeats->run_start, repeats->count - MOST_STEPS); index--) {
		const struct remembered *old = at(repeats, index);
		int64_t old_ns = dated ? old->unix_ns : old->clock_ns;

		if (matches(old, record))
			return index;
		if (measured(old_ns) && old_ns < stamp_ns - DISORDER_NS)
			return 0;
	}
	return dated || repeats->count - repeats->run_start > MOST_STEPS ? find(repeats, record)
									 : 0;
}

static bool is_repeat(void *self, struct log_record *record)
{
	struct repeats *repeats = self;
	bool is_pause = record->role == RECORD_PAUSE;
	int64_t index = find_nearby(repeats, record);

	if (record->begins_run && (repeats->run_has_pause || !record->fingerprint) &&
	    !(index && index == repeats->count)) {
		repeats->run_start = repeats->count;
		repeats->run_has_pause = false;
		/* An uptime starts again. Dates go on, and can show a copy from an earlier run. */
		if (!measured(record->unix_ns) && !measured(repeats->last.unix_ns))
			repeats->highest_stamp_ns = UNMEASURED;
	}
	repeats->after_repeat = index && is_copy_of(repeats, record, index);
	if (repeats->after_repeat) {
		record->clock_ns = measure_max(record->clock_ns, at(repeats, index)->clock_ns);
		record->unix_ns = measure_max(record->unix_ns, at(repeats, index)->unix_ns);
		repeats->repeated_pauses += is_pause;
		return true;
	}
	repeats->like_earlier_run += is_pause && index && index <= repeats->run_start;
	repeats->unexplained_restarts += repeats->run_has_pause && !record->process &&
					 measured(record->clock_ns) &&
					 repeats->last.clock_ns - record->clock_ns > NS_PER_S;
	repeats->run_has_pause |= is_pause && !record->begins_run;
	if (record->fingerprint)
		remember(repeats, record);
	return false;
}

struct log_watcher repeats_watcher(struct repeats *repeats)
{
	return (struct log_watcher){ is_repeat, repeats };
}

void repeats_deinit(struct repeats *repeats)
{
	free(repeats->ring);
	free(repeats->index);
}
