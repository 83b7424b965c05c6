#include "capture/attribution/gc_charges.h"

#include <stdlib.h>

#define MOST_CANDIDATES 16384
#define MOST_WAITING 8192
/* Objects are sampled in bursts, which may be several collections apart. */
#define FEWEST_OBJECT_SAMPLES 32

struct candidate {
	int64_t time_ns, weight;
	uint32_t stack, thread, count;
};

struct waiting_collection {
	int64_t start_ns, end_ns, paused_ns;
	enum blame blame;
	bool is_major, began_in_malloc;
};

struct slice {
	struct candidate *first, *end;
};

static void drop_oldest(struct candidates *candidates, size_t count)
{
	candidates->count -= count;
	if (count)
		memmove(candidates->items, candidates->items + count,
			candidates->count * sizeof(*candidates->items));
}

/* The index of the first that is later than that time. */
static size_t first_after(const struct candidates *candidates, int64_t time_ns)
{
	size_t low = 0, high = candidates->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (candidates->items[middle].time_ns <= time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void add_candidate(struct candidates *candidates, struct candidate candidate)
{
	if (candidates->count == MOST_CANDIDATES)
		drop_oldest(candidates, MOST_CANDIDATES / 4);

	size_t index = first_after(candidates, candidate.time_ns);
	(void)ARRAY_PUSH(*candidates);
	memmove(candidates->items + index + 1, candidates->items + index,
		(candidates->count - 1 - index) * sizeof(candidate));
	candidates->items[index] = candidate;
}

void gc_charges_add_sample(struct gc_charges *charges, const struct sample *sample)
{
	bool is_pause = sample->weight_type == WEIGHT_TYPE_GC;
	struct candidate candidate = {
		.time_ns = sample->start_ns,
		.weight = is_pause ? sample->count : sample->weight,
		.stack = is_pause || sample->type == SAMPLE_CODE ? (uint32_t)sample->stack : 0,
		.thread = (uint32_t)sample->thread,
		.count = (uint32_t)sample->count,
	};

	if (candidate.stack)
		charges->newest_stack_ns = measure_max(charges->newest_stack_ns, sample->start_ns);
	if (is_pause) {
		add_candidate(&charges->pauses, candidate);
	} else if (sample->weight_type == WEIGHT_TYPE_BYTES) {
		charges->samples_bytes = true;
		add_candidate(&charges->bytes, candidate);
	} else if (charges->runtime->usual_blame == BLAME_OBJECTS) {
		add_candidate(&charges->objects, candidate);
	}
}

/* The samples after one time and up to another, and earlier ones if needed to have `fewest`. */
static struct slice between(const struct candidates *candidates, int64_t after_ns, int64_t until_ns,
			    size_t fewest)
{
	size_t first = first_after(candidates, after_ns), end = first_after(candidates, until_ns);

	if (first + fewest > end)
		first = end > fewest ? end - fewest : 0;
	return end ? (struct slice){ candidates->items + first, candidates->items + end }
		   : (struct slice){ 0 };
}

/* Within one call of C, the agent joins the stacks of later pauses to that of the first. */
static struct candidate *trigger_of(const struct gc_charges *charges,
				    const struct waiting_collection *collection)
{
	struct candidate *latest =
		between(&charges->pauses, collection->start_ns, collection->start_ns, 1).first;

	return latest && (latest->time_ns == collection->start_ns || latest->count > 1) ? latest
											: NULL;
}

static int compare_places(const void *a, const void *b)
{
	const struct sample *left = a, *right = b;

	if (left->stack != right->stack)
		return left->stack < right->stack ? -1 : 1;
	if (left->thread != right->thread)
		return left->thread < right->thread ? -1 : 1;
	if (left->age_ns != right->age_ns)
		return left->age_ns < right->age_ns ? -1 : 1;
	return (left->start_ns > right->start_ns) - (left->start_ns < right->start_ns);
}

static void send_merged(struct sink sink, struct sample *rows, size_t count)
{
	qsort(rows, count, sizeof(*rows), compare_places);
	for (size_t i = 0; i < count; i++) {
		if (i + 1 < count && !compare_places(&rows[i], &rows[i + 1])) {
			rows[i + 1].count += rows[i].count;
			rows[i + 1].weight += rows[i].weight;
		} else {
			sink_send(sink, EVENT_SAMPLE, &rows[i]);
		}
	}
}

/* The shares add up to the collection's time exactly. */
static void distribute(const struct gc_charges *charges,
		       const struct waiting_collection *collection, struct slice slice)
{
	struct candidate no_stack = { .time_ns = collection->start_ns, .weight = 1 };
	bool is_empty = slice.first == slice.end;
	const struct candidate *candidates = is_empty ? &no_stack : slice.first;
	size_t count = is_empty ? 1 : (size_t)(slice.end - slice.first);
	double all = 0, so_far = 0;
	int64_t given_ns = 0;

	for (size_t i = 0; i < count; i++)
		all += (double)candidates[i].weight;

	CLEANUP_FREE struct sample *rows = must_calloc(count, sizeof(*rows));
	for (size_t i = 0; i < count; i++) {
		const struct candidate *candidate = &candidates[i];

		so_far += (double)candidate->weight;

		int64_t due_ns = so_far < all
					 ? (int64_t)((double)collection->paused_ns * (so_far / all))
					 : collection->paused_ns;
		rows[i] = (struct sample){
			.process = charges->process,
			.thread = candidate->thread ? (int64_t)candidate->thread : UNMEASURED,
			.start_ns = measure_max(candidate->time_ns, collection->start_ns),
			.type = SAMPLE_PAUSE,
			.stack = candidate->stack,
			.count = candidate->count,
			.weight_type = WEIGHT_TYPE_GC,
			.weight = due_ns - given_ns,
			.age_ns =
				charges->keeps_ages
					? measure_max(collection->start_ns - candidate->time_ns, 0)
					: UNMEASURED,
		};
		given_ns = due_ns;
	}
	send_merged(charges->sink, rows, count);
}

static void forget_before(struct candidates *candidates, int64_t time_ns)
{
	size_t count = first_after(candidates, time_ns);

	if (count > FEWEST_OBJECT_SAMPLES)
		drop_oldest(candidates, count - FEWEST_OBJECT_SAMPLES);
}

static void charge(struct gc_charges *charges, const struct waiting_collection *collection)
{
	int64_t start_ns = collection->start_ns;
	int64_t since_ns =
		collection->is_major ? charges->previous_major_ns : charges->previous_start_ns;
	struct candidate *trigger = trigger_of(charges, collection);
	struct slice charged = { 0 };

	/* The call that passes malloc's limit is itself a sample of bytes. */
	if (collection->began_in_malloc && !charges->samples_bytes && trigger)
		add_candidate(&charges->bytes, (struct candidate){ start_ns, 1, trigger->stack,
								   trigger->thread, 1 });
	if (collection->blame == BLAME_BYTES)
		charged = between(&charges->bytes, since_ns, start_ns, 1);
	else if (collection->blame == BLAME_OBJECTS)
		charged = between(&charges->objects, since_ns, start_ns, FEWEST_OBJECT_SAMPLES);
	if (charged.first == charged.end && collection->blame != BLAME_TRIGGER)
		charged = between(&charges->pauses, start_ns - 1, collection->end_ns, 0);
	if (charged.first == charged.end && trigger)
		charged = (struct slice){ trigger, trigger + 1 };
	distribute(charges, collection, charged);

	charges->previous_start_ns = measure_max(charges->previous_start_ns, start_ns);
	if (!collection->is_major)
		return;
	charges->previous_major_ns = start_ns;
	forget_before(&charges->pauses, start_ns);
	forget_before(&charges->objects, start_ns);
	forget_before(&charges->bytes, start_ns);
}

/* A process without such samples was not asked for them, or cannot give them. */
static void charge_oldest(struct gc_charges *charges, size_t count)
{
	if (!count)
		return;
	for (size_t i = 0; i < count && (charges->pauses.count || charges->bytes.count); i++)
		charge(charges, &charges->waiting.items[i]);
	charges->waiting.count -= count;
	memmove(charges->waiting.items, charges->waiting.items + count,
		charges->waiting.count * sizeof(*charges->waiting.items));
	charges->due = charges->due > count ? charges->due - count : 0;
}

void gc_charges_add_collection(struct gc_charges *charges, const struct collection *collection)
{
	const struct cause *trigger = runtime_find_cause(charges->runtime, collection->cause);

	if (!measured(collection->start_ns) || collection->paused.wall_ns <= 0)
		return;
	if (charges->waiting.count == MOST_WAITING)
		charge_oldest(charges, MOST_WAITING / 4);
	*ARRAY_PUSH(charges->waiting) = (struct waiting_collection){
		.start_ns = collection->start_ns,
		.end_ns = measure_max(collection->start_ns, collection->end_ns),
		.paused_ns = collection->paused.wall_ns,
		.blame = runtime_blame(charges->runtime, collection),
		.is_major = collection->kind == GC_KIND_MAJOR,
		.began_in_malloc = trigger && trigger->blame == BLAME_BYTES,
	};
}

void gc_charges_checkpoint(struct gc_charges *charges)
{
	size_t count = 0;

	while (count < charges->due &&
	       charges->waiting.items[count].start_ns <= charges->newest_stack_ns)
		count++;
	charge_oldest(charges, count);
	charges->due = charges->waiting.count;
}

void gc_charges_finish(struct gc_charges *charges)
{
	charge_oldest(charges, charges->waiting.count);
}

void gc_charges_visit_stacks(const struct gc_charges *charges, struct id_visitor in_use)
{
	const struct candidates *all[] = { &charges->pauses, &charges->objects, &charges->bytes };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		ARRAY_FOR_EACH(candidate, *all[i])
			in_use.stack(in_use.self, charges->process, candidate->stack);
}

void gc_charges_deinit(struct gc_charges *charges)
{
	free(charges->pauses.items);
	free(charges->objects.items);
	free(charges->bytes.items);
	free(charges->waiting.items);
}
