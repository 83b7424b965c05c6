#include "bench/tune/observe.h"

#include <unistd.h>

#include "base/text.h"
#include "compare/metrics.h"

/*
 * Only the range counts: a server's master pauses as it loads, and then leaves the work to others.
 */
static const struct process *main_process(const struct iteration_gc *events,
					  struct collection_range range)
{
	CLEANUP_FREE int64_t *paused_ns = must_calloc(events->processes.count + 1, sizeof(int64_t));
	size_t main = 0;

	for (size_t i = range.first; i < range.end; i++) {
		const struct collection *collection = &events->collections.items[i];
		size_t index = (size_t)collection->process - 1;

		measure_add(&paused_ns[index], collection->paused.wall_ns);
		if (paused_ns[index] > paused_ns[main])
			main = index;
	}
	return events->processes.count ? &events->processes.items[main] : NULL;
}

static void add_cause(struct observation *seen, const char *cause, double cost)
{
	ARRAY_FOR_EACH(known, seen->causes)
		if (text_equal(known->cause, cause)) {
			known->share += cost;
			return;
		}
	*ARRAY_PUSH(seen->causes) = (struct cause_cost){ must_strdup(cause), cost };
}

static void take_sizes(struct observation *seen, const struct collection *collection)
{
	seen->heap_slots = fmax(seen->heap_slots, count_or_nan(collection->heap_slots));
	seen->live_slots = fmax(seen->live_slots, count_or_nan(collection->live_slots_after));
	seen->heap_bytes = fmax(seen->heap_bytes, count_or_nan(collection->heap_bytes));
	seen->live_bytes = fmax(seen->live_bytes, count_or_nan(collection->used_after_bytes));
}

static void take_collections(struct observation *seen, const struct iteration_gc *events,
			     struct collection_range range, const struct process *process)
{
	double total = 0, count = 0;

	for (size_t i = 0; i < range.end; i++) {
		const struct collection *collection = &events->collections.items[i];
		/* A log may round a short pause to 0, and it must still count. */
		double cost = (double)measure_max(collection->paused.wall_ns, NS_PER_US);

		if (collection->process != process->id)
			continue;
		take_sizes(seen, collection);
		if (i < range.first)
			continue;
		add_cause(seen, runtime_main_cause(seen->runtime, collection), cost);
		*(collection->kind == GC_KIND_MAJOR ? &seen->major_share : &seen->minor_share) +=
			cost;
		total += cost;
	}
	ARRAY_FOR_EACH(collection, events->collections)
		count += collection->process == process->id && collection->kind == GC_KIND_MINOR;
	if (!total)
		return;
	ARRAY_FOR_EACH(cause, seen->causes)
		cause->share /= total;
	seen->minor_share /= total;
	seen->major_share /= total;
	seen->bytes_between_collections = fmax(count_or_nan(process->account.allocated_bytes),
					       count_or_nan(process->account.heap_growth_bytes)) /
					  count;
}

static double busy_processes(const struct iteration_gc *events, struct collection_range range)
{
	CLEANUP_FREE bool *busy = must_calloc(events->processes.count + 1, sizeof(*busy));
	double count = 0;

	for (size_t i = range.first; i < range.end; i++) {
		bool *known = &busy[events->collections.items[i].process];

		count += !*known;
		*known = true;
	}
	return count;
}

static bool pauses_on_several_threads(const struct iteration_gc *events,
				      const struct process *process)
{
	int64_t first = UNMEASURED;

	ARRAY_FOR_EACH(pause, events->pauses) {
		if (pause->process != process->id)
			continue;
		if (measured(first) && pause->thread != first)
			return true;
		first = pause->thread;
	}
	return false;
}

struct observation observe(const struct side *side, const struct iteration_gc *events,
			   struct collection_range range, const struct run *run)
{
	const struct process *process = main_process(events, range);
	struct observation seen = { .runtime = runtime_named(NULL),
				    .heap_slots = NAN,
				    .live_slots = NAN,
				    .heap_bytes = NAN,
				    .live_bytes = NAN,
				    .bytes_between_collections = NAN };

	if (!process)
		return seen;
	seen.runtime = runtime_of(process);
	seen.version = must_strdup(process->version);
	seen.description = must_strdup(process->description);
	strings_add_all(&seen.words, side->words.items);
	strings_add_all(&seen.environment, environ);
	strings_add_all(&seen.environment, side->assignments.items);
	take_collections(&seen, events, range, process);
	ARRAY_FOR_EACH(pool, run->pools)
		if (measured(pool->slot_bytes))
			*ARRAY_PUSH(seen.pools) = (struct observed_pool){ (double)pool->slot_bytes,
									  (double)pool->slots };
	seen.busy_processes = busy_processes(events, range);
	seen.pauses_on_several_threads = pauses_on_several_threads(events, process);
	seen.collects_in_parallel = !seen.runtime->collects_on_one_thread &&
				    run_measured_sum(run, FIELD_PAUSE_CPU_MS) >
					    1.1 * run_measured_sum(run, FIELD_PAUSE_MS);
	return seen;
}
