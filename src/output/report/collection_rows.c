#include "output/report/collection_rows.h"

#include <stdlib.h>

#include "output/format/label.h"

#define HEADINGS \
	"process,pid,collection,time,start_ms,end_ms,kind,cause,major_cause,compacted,extent," \
	"pauses,pause_wall_ms,pause_cpu_ms,mark_wall_ms,mark_cpu_ms,sweep_wall_ms,sweep_cpu_ms," \
	"heap_slots,live_slots_before,live_slots_after,old_objects,allocated_objects,heap_bytes," \
	"used_before_bytes,used_after_bytes,heap,marked_objects,promoted_objects," \
	"remembered_objects,ractor,scope\n"

static void print_cost(struct csv *csv, struct cost cost)
{
	csv_ms(csv, cost.wall_ns);
	csv_ms(csv, cost.cpu_ns);
}

static void print_row(struct csv *csv, const struct process *process,
		      const struct collection *collection)
{
	static const char *const extents[EXTENT_COUNT] = { "whole", "under way", "unfinished" };
	bool has_time = measured(process->epoch_ns) && measured(collection->start_ns);

	csv_count(csv, process->id);
	csv_count(csv, process->pid);
	csv_count(csv, collection->number);
	csv_text(csv,
		 has_time ? label_iso_time(process->epoch_ns, collection->start_ns).text : NULL);
	csv_ms(csv, collection->start_ns);
	csv_ms(csv, collection->end_ns);
	csv_text(csv, gc_kind_name(collection->kind));
	csv_text(csv, collection->cause);
	csv_text(csv, collection->major_cause);
	csv_count(csv, collection->compacted);
	csv_text(csv, extents[collection->extent]);
	csv_count(csv, collection->pause_count);
	print_cost(csv, collection->paused);
	print_cost(csv, collection->mark);
	print_cost(csv, collection->sweep);
	csv_count(csv, collection->heap_slots);
	csv_count(csv, collection->live_slots_before);
	csv_count(csv, collection->live_slots_after);
	csv_count(csv, collection->old_objects);
	csv_count(csv, collection->allocated_objects);
	csv_count(csv, collection->heap_bytes);
	csv_count(csv, collection->used_before_bytes);
	csv_count(csv, collection->used_after_bytes);
	csv_text(csv, collection->heap);
	csv_count(csv, collection->marked_objects);
	csv_count(csv, collection->promoted_objects);
	csv_count(csv, collection->remembered_objects);
	csv_count(csv, collection->ractor);
	csv_text(csv, gc_scope_name(collection->scope));
	csv_end_row(csv);
}

static void take_process(struct collection_rows *rows, const struct process *process)
{
	if (!rows->by_id.count)
		fputs(HEADINGS, rows->csv.out);
	/* Only its numbers are used, so the strings need not be kept. */
	*ARRAY_AT(rows->by_id, (size_t)process->id) = *process;
}

static void take_collection(struct collection_rows *rows, const struct collection *collection)
{
	/* One that was under way has no row, so that the rows are the counted collections. */
	if (collection->extent != EXTENT_UNDER_WAY)
		print_row(&rows->csv, &rows->by_id.items[collection->process], collection);
}

static void take_event(void *self, struct event event)
{
	switch (event.type) {
	case EVENT_PROCESS:
		take_process(self, event.process);
		break;
	case EVENT_COLLECTION:
		take_collection(self, event.collection);
		break;
	case EVENT_PAUSE:
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_SPAN:
	case EVENT_REQUEST:
	case EVENT_TOTALS:
	case EVENT_COUNTER:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
	case EVENT_NOTE:
		break;
	}
}

struct sink collection_rows_sink(struct collection_rows *rows)
{
	return (struct sink){ .accept = take_event, .self = rows };
}

void collection_rows_deinit(struct collection_rows *rows)
{
	free(rows->by_id.items);
}
