#include "analysis/gc/ractor_figures.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "model/counter_names.h"

#define MOST_RACTORS 10000

static struct ractor_figures *find_or_add(struct ractor_table *table, int64_t id)
{
	struct ractor_figures *ractor = dictionary_find(&table->by_id, &id, sizeof(id));

	if (!ractor && table->by_id.values.count >= MOST_RACTORS) {
		id = UNMEASURED;
		ractor = dictionary_find(&table->by_id, &id, sizeof(id));
	}
	if (ractor)
		return ractor;
	ractor = dictionary_add(&table->by_id, &id, sizeof(id), sizeof(*ractor));
	*ractor = (struct ractor_figures){ .id = id,
					   .sum = gc_sum_unmeasured(),
					   .start_ns = UNMEASURED,
					   .end_ns = UNMEASURED,
					   .elapsed_ns = UNMEASURED,
					   .held_ns = UNMEASURED,
					   .utilisation = table->blank };
	return ractor;
}

static void add_global_pause(struct ractor_table *table, int64_t start_ns, int64_t end_ns)
{
	struct paused_span span = { start_ns, end_ns, 0 };

	if (table->global_pauses.count) {
		struct paused_span last =
			table->global_pauses.items[table->global_pauses.count - 1];

		span.start_ns = measure_max(start_ns, last.end_ns);
		span.paused_before_ns = last.paused_before_ns + (last.end_ns - last.start_ns);
	}
	if (span.start_ns < span.end_ns)
		*ARRAY_PUSH(table->global_pauses) = span;
}

static void add_pause(struct ractor_table *table, const struct process *process,
		      const struct pause *pause)
{
	struct ractor_figures *ractor = find_or_add(table, pause->ractor);
	/* It can straddle an edge of the time that --since and --until select. */
	int64_t start_ns = measure_max(pause->start_ns, process->start_ns);
	int64_t end_ns = measure_min(pause->start_ns + pause->paused.wall_ns, MEASURE_MAX);

	gc_sum_add_pause(&ractor->sum, pause);
	if (measured(process->end_ns))
		end_ns = measure_min(end_ns, process->end_ns);
	if (!measured(pause->start_ns) || end_ns <= start_ns)
		return;
	if (pause->scope == GC_SCOPE_GLOBAL) {
		add_global_pause(table, start_ns, end_ns);
	} else if (pause->scope == GC_SCOPE_LOCAL) {
		measure_add(&ractor->local_ns, end_ns - start_ns);
		ractor->end_ns =
			measured(ractor->end_ns) ? measure_max(ractor->end_ns, end_ns) : UNMEASURED;
		utilisation_add(&ractor->utilisation, start_ns, end_ns);
	}
}

static void add_collection(struct ractor_table *table, const struct collection *collection)
{
	struct ractor_figures *ractor = find_or_add(table, collection->ractor);

	gc_sum_add_collection(&ractor->sum, collection);
	ractor->majors += collection->kind == GC_KIND_MAJOR;
	ractor->globals += collection->scope == GC_SCOPE_GLOBAL;
}

static void add_counter(struct ractor_table *table, const struct counter *counter)
{
	if (text_equal(counter->name, COUNTER_RACTOR_ENDED)) {
		find_or_add(table, counter->value)->end_ns = counter->time_ns;
	} else if (text_equal(counter->name, COUNTER_RACTOR_BEGAN)) {
		struct ractor_figures *ractor = find_or_add(table, counter->value);

		if (!measured(ractor->start_ns))
			ractor->start_ns = counter->time_ns;
	}
}

void ractor_table_add(struct ractor_table *table, const struct process *process, struct event event)
{
	if (!(process->capabilities & HAS_RACTORS))
		return;
	if (event.type == EVENT_PAUSE && measured(event.pause->paused.wall_ns))
		add_pause(table, process, event.pause);
	else if (event.type == EVENT_COLLECTION && event.collection->extent != EXTENT_UNDER_WAY)
		add_collection(table, event.collection);
	else if (event.type == EVENT_COUNTER)
		add_counter(table, event.counter);
}

static int64_t global_time_before(const struct ractor_table *table, int64_t time_ns)
{
	const struct paused_span *spans = table->global_pauses.items;
	size_t low = 0, high = table->global_pauses.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (spans[middle].start_ns < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low--)
		return 0;
	return spans[low].paused_before_ns + measure_min(spans[low].end_ns, time_ns) -
	       spans[low].start_ns;
}

static void settle_life(const struct ractor_table *table, const struct process *process,
			struct ractor_figures *ractor)
{
	ractor->start_ns = measure_max(ractor->start_ns, process->start_ns);
	if (!measured(ractor->end_ns))
		ractor->end_ns = process->end_ns;
	ractor->elapsed_ns = measure_difference(ractor->end_ns, ractor->start_ns);
	if (measured(ractor->elapsed_ns))
		ractor->held_ns = ractor->local_ns + global_time_before(table, ractor->end_ns) -
				  global_time_before(table, ractor->start_ns);
}

/* The row without an id comes last. */
static int by_id(const void *left, const void *right)
{
	uint64_t a = (uint64_t)(*(struct ractor_figures *const *)left)->id;
	uint64_t b = (uint64_t)(*(struct ractor_figures *const *)right)->id;

	return (a > b) - (a < b);
}

void ractor_table_finish(struct ractor_table *table, const struct process *process)
{
	bool is_local = process->capabilities & HAS_LOCAL_HEAPS &&
			!(process->capabilities & HIDES_COLLECTIONS);

	ARRAY_FOR_EACH(value, table->by_id.values) {
		struct ractor_figures *ractor = *value;

		if (!(process->capabilities & HIDES_COLLECTIONS))
			gc_sum_settle_zeroes(&ractor->sum, process->capabilities);
		if (is_local && measured(ractor->id))
			settle_life(table, process, ractor);
		else
			ractor->start_ns = ractor->end_ns = UNMEASURED;
		/* The wait before a global pause cannot be measured, so one makes it unknown. */
		ractor->utilisation.unknown |= ractor->held_ns != ractor->local_ns;
	}
	if (table->by_id.values.count)
		qsort((void *)table->by_id.values.items, table->by_id.values.count, sizeof(void *),
		      by_id);
}

void ractor_table_deinit(struct ractor_table *table)
{
	ARRAY_FOR_EACH(value, table->by_id.values)
		utilisation_deinit(&((struct ractor_figures *)*value)->utilisation);
	dictionary_deinit(&table->by_id);
	free(table->global_pauses.items);
}

double ractor_share(const struct ractor_figures *ractor)
{
	return ractor->elapsed_ns > 0 ? (double)ractor->held_ns / (double)ractor->elapsed_ns : NAN;
}
