#include "recording/read/window_reader.h"

#include <stdlib.h>

struct window_entry {
	int64_t id, start_ns;
	int64_t dropped_frames, dropped_stacks;
	bool is_cut;
};

static int compare_with_id(const void *id, const void *entry)
{
	return measure_compare(*(const int64_t *)id, ((const struct window_entry *)entry)->id);
}

static void add_if_new(struct window_reader *reader, const struct process *process)
{
	size_t count = reader->processes.count;

	if (!count || process->id > reader->processes.items[count - 1].id)
		*ARRAY_PUSH(reader->processes) = (struct window_entry){
			process->id, process->start_ns, measure_max(0, process->dropped_frames),
			measure_max(0, process->dropped_stacks), measured(process->dropped_frames)
		};
}

/* Returns false for an id of a dropped segment, whose rows may not all be deleted yet. */
static bool renumber(int64_t *id, int64_t dropped)
{
	if (!*id)
		return true;
	*id -= dropped;
	return *id > 0;
}

bool window_reader_translate(struct window_reader *reader, struct event *event,
			     union any_event *room)
{
	int64_t id = event_process(*event);

	if (!id)
		return true;
	if (event->type == EVENT_PROCESS)
		add_if_new(reader, event->process);
	if (!reader->processes.count)
		return false;

	const struct window_entry *entry =
		bsearch(&id, reader->processes.items, reader->processes.count, sizeof(*entry),
			compare_with_id);
	if (!entry)
		return false;
	*event = event_with_process(*event, entry - reader->processes.items + 1, room);
	if (!entry->is_cut)
		return true;
	if (event->type == EVENT_FRAME)
		return renumber(&room->frame.id, entry->dropped_frames);
	if (event->type == EVENT_STACK)
		return renumber(&room->stack.id, entry->dropped_stacks) &&
		       renumber(&room->stack.caller, entry->dropped_stacks) &&
		       renumber(&room->stack.frame, entry->dropped_frames);
	if (event->type == EVENT_SAMPLE && !renumber(&room->sample.stack, entry->dropped_stacks))
		return false;
	return event->type != EVENT_TOTALS &&
	       event_narrow(event, entry->start_ns, INT64_MAX, &room->collection);
}

void window_reader_deinit(struct window_reader *reader)
{
	free(reader->processes.items);
}
