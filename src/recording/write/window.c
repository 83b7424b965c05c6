#include "recording/write/window.h"

#include <stdlib.h>

#include "recording/write/held_stacks.h"

/* So the window is up to about a quarter longer than was asked. */
#define SEGMENTS_A_WINDOW 4
/* These two bound the stacks that are held in memory, and the work of one drop. */
#define LONGEST_SEGMENT_NS (300 * NS_PER_S)
#define LARGEST_SEGMENT_BYTES (INT64_C(32) << 20)
/* The last quarter of the file is for rows that wait to be deleted, and for a burst. */
#define SEGMENTS_A_FILE 16
#define FULLEST_SEGMENTS 12

/* A process's running counts at the end of a segment. */
struct progress {
	int64_t segment; /* Its number. */
	int64_t frames, stacks, missed_collections, dropped_events;
};

struct window_process {
	struct process latest; /* As the capture sent it. */
	int64_t ended_ns; /* UNMEASURED while it runs. */
	struct held_stacks held;
	ARRAY(struct progress) at_segment_ends;
	struct progress dropped;
};

struct ended_segment {
	struct segment rows;
	int64_t end_ns, bytes_written;
};

struct window {
	struct recording_writer *writer;
	struct sink output, old_sources;
	int64_t keep_ns, max_bytes;
	ARRAY(struct window_process) processes; /* In order of id. */
	ARRAY(struct ended_segment) ended; /* The oldest first. */
	struct ended_segment last_ended, last_dropped;
	int64_t ended_count, dropped_count, newest_process;
};

struct window *window_create(struct recording_writer *writer, struct sink output, int64_t keep_ns,
			     int64_t max_bytes)
{
	struct window *window = must_calloc(1, sizeof(*window));

	*window = (struct window){
		.writer = writer, .output = output, .keep_ns = keep_ns, .max_bytes = max_bytes
	};
	return window;
}

static void release_process(struct window_process *process)
{
	process_deinit(&process->latest);
	held_stacks_deinit(&process->held);
	free(process->at_segment_ends.items);
}

void window_destroy(struct window *window)
{
	if (!window)
		return;
	ARRAY_FOR_EACH(process, window->processes)
		release_process(process);
	free(window->processes.items);
	free(window->ended.items);
	free(window);
}

static int compare_with_id(const void *id, const void *process)
{
	return measure_compare(*(const int64_t *)id,
			       ((const struct window_process *)process)->latest.id);
}

static struct window_process *find_process(const struct window *window, int64_t id)
{
	return window->processes.count
		       ? bsearch(&id, window->processes.items, window->processes.count,
				 sizeof(struct window_process), compare_with_id)
		       : NULL;
}

static int64_t count_since(int64_t count, int64_t before)
{
	return measured(count) ? measure_max(0, count - measure_max(0, before)) : count;
}

/* The runtime's own figures are for the whole run, and cannot be cut to a part of it. */
static void store_process(const struct window *window, const struct window_process *process)
{
	const struct progress *dropped = &process->dropped;
	struct process part = process->latest;

	if (window->dropped_count && part.start_ns < window->last_dropped.end_ns) {
		part.start_ns = window->last_dropped.end_ns;
		if (measured(part.end_ns))
			part.end_ns = measure_max(part.end_ns, part.start_ns);
		part.account = account_unmeasured();
		part.missed_collections =
			count_since(part.missed_collections, dropped->missed_collections);
		part.dropped_events = count_since(part.dropped_events, dropped->dropped_events);
		part.dropped_frames = dropped->frames;
		part.dropped_stacks = dropped->stacks;
	}
	sink_send(window->output, EVENT_PROCESS, &part);
}

static void take_process(struct window *window, struct window_process *known,
			 const struct process *process)
{
	if (known) {
		process_deinit(&known->latest);
	} else {
		known = ARRAY_PUSH(window->processes);
		known->ended_ns = UNMEASURED;
		window->newest_process = process->id;
	}
	known->latest = process_copy(process);
	store_process(window, known);
}

static void take_event(void *self, struct event event)
{
	struct window *window = self;
	int64_t id = event_process(event);
	struct window_process *process = find_process(window, id);

	if (event.type == EVENT_PROCESS && (process || id > window->newest_process))
		take_process(window, process, event.process);
	else if (process && event.type == EVENT_FRAME)
		held_stacks_add_frame(&process->held, event.frame);
	else if (process && event.type == EVENT_STACK)
		held_stacks_add_stack(&process->held, event.stack);
	else if (process && event.type == EVENT_SAMPLE)
		held_stacks_send_sample(&process->held, *event.sample, window->output);
	else if (process || !id)
		window->output.accept(window->output.self, event);
}

struct sink window_sink(struct window *window)
{
	return (struct sink){ take_event, window };
}

static int64_t bytes_since(struct window *window, const struct ended_segment *segment)
{
	return recording_writer_bytes_written(window->writer) - segment->bytes_written;
}

bool window_segment_is_full(struct window *window, int64_t now_ns)
{
	return now_ns - window->last_ended.end_ns >=
		       measure_min(window->keep_ns / SEGMENTS_A_WINDOW, LONGEST_SEGMENT_NS) ||
	       bytes_since(window, &window->last_ended) >=
		       measure_min(window->max_bytes / SEGMENTS_A_FILE, LARGEST_SEGMENT_BYTES);
}

static void keep_frame(void *window, int64_t process, int64_t id)
{
	struct window_process *found = find_process(window, process);

	if (found)
		held_stacks_keep_frame(&found->held, id);
}

static void keep_stack(void *window, int64_t process, int64_t id)
{
	struct window_process *found = find_process(window, process);

	if (found)
		held_stacks_keep_stack(&found->held, id);
}

struct id_visitor window_visitor(struct window *window)
{
	return (struct id_visitor){ keep_frame, keep_stack, window };
}

void window_end_segment(struct window *window, int64_t now_ns)
{
	window->last_ended.rows = recording_writer_end_segment(window->writer);
	window->last_ended.end_ns = now_ns;
	window->last_ended.bytes_written = recording_writer_bytes_written(window->writer);
	*ARRAY_PUSH(window->ended) = window->last_ended;
	window->ended_count++;
	ARRAY_FOR_EACH(process, window->processes) {
		const struct process *latest = &process->latest;

		held_stacks_end_segment(&process->held);
		*ARRAY_PUSH(process->at_segment_ends) =
			(struct progress){ window->ended_count, process->held.stored_frames,
					   process->held.stored_stacks, latest->missed_collections,
					   latest->dropped_events };
		if (latest->ending && !measured(process->ended_ns))
			process->ended_ns = now_ns;
	}
}

int64_t window_due_start(struct window *window, int64_t now_ns)
{
	const struct ended_segment *oldest = window->ended.items;

	if (!window->ended.count ||
	    (now_ns - oldest->end_ns < window->keep_ns &&
	     bytes_since(window, &window->last_dropped) <
		     window->max_bytes / SEGMENTS_A_FILE * FULLEST_SEGMENTS))
		return UNMEASURED;
	return oldest->end_ns;
}

static bool ended_before(const struct window_process *process, int64_t ns)
{
	int64_t end_ns =
		measured(process->latest.end_ns) ? process->latest.end_ns : process->ended_ns;

	return process->latest.ending && measured(end_ns) && end_ns <= ns;
}

static void move_start(struct window *window, struct window_process *process)
{
	struct progress *oldest = process->at_segment_ends.items;

	if (process->at_segment_ends.count && oldest->segment == window->dropped_count) {
		process->dropped = *oldest;
		memmove(oldest, oldest + 1, --process->at_segment_ends.count * sizeof(*oldest));
	}
	if (process->latest.start_ns < window->last_dropped.end_ns)
		store_process(window, process);
}

static void store_again(void *self, struct event event)
{
	struct window *window = self;

	if (event.type == EVENT_SOURCE_TEXT)
		window->old_sources.accept(window->old_sources.self, event);
	else
		take_event(window, event);
}

void window_drop_segment(struct window *window, struct sink old_sources)
{
	struct ended_segment *oldest = window->ended.items;
	size_t kept = 0;

	window->last_dropped = *oldest;
	memmove(oldest, oldest + 1, --window->ended.count * sizeof(*oldest));
	window->dropped_count++;
	ARRAY_FOR_EACH(process, window->processes) {
		if (ended_before(process, window->last_dropped.end_ns)) {
			recording_writer_drop_process(window->writer, process->latest.id);
			release_process(process);
		} else {
			move_start(window, process);
			window->processes.items[kept++] = *process;
		}
	}
	window->processes.count = kept;
	window->old_sources = old_sources;
	recording_writer_drop_segment(window->writer, &window->last_dropped.rows,
				      (struct sink){ store_again, window });
}
