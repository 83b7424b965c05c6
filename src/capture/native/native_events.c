/*
 * A sample is unwound and named when it arrives, and then waits for the end of its pause: only
 * then is it certain whether the collection is minor or major.
 */
#include "capture/native/native_events.h"

#include <stdlib.h>

#include "capture/native/unwind.h"
#include "model/collector_part.h"

#define MOST_THREADS 256
#define MOST_WAITING_FRAMES (1 << 22)
/* A gap in the names or the callers gets a note from one part in this many of the samples. */
#define SMALLEST_GAP 20

struct waiting_sample {
	int64_t time_ns, weight_ns;
	bool sweeping;
	size_t first_frame, depth;
};

/* A thread in a pause. */
struct collecting_thread {
	uint32_t id;
	struct native_calls entry;
	ARRAY(struct waiting_sample) samples;
	ARRAY(struct code_frame) frames; /* Of all the samples; the innermost first in each. */
};

struct native_events {
	struct profile_events *profile;
	struct code_map map;
	ARRAY(struct collecting_thread) threads;
	struct dictionary frame_ids;
	size_t waiting_frames;
	bool started;
	int64_t sampled_ns, cut_ns, unmapped_ns, lost_ns;
};

struct native_events *native_events_create(struct profile_events *profile, pid_t pid)
{
	struct native_events *events = must_calloc(1, sizeof(*events));

	events->profile = profile;
	events->map.pid = pid;
	return events;
}

static void drop_thread(struct native_events *events, struct collecting_thread *thread)
{
	events->waiting_frames -= thread->frames.count;
	free(thread->samples.items);
	free(thread->frames.items);
	*thread = events->threads.items[--events->threads.count];
}

void native_events_destroy(struct native_events *events)
{
	if (!events)
		return;
	while (events->threads.count)
		drop_thread(events, events->threads.items);
	free(events->threads.items);
	dictionary_deinit(&events->frame_ids);
	code_map_deinit(&events->map);
	free(events);
}

static struct collecting_thread *find_thread(const struct native_events *events, int64_t id)
{
	ARRAY_FOR_EACH(thread, events->threads)
		if (thread->id == id)
			return thread;
	return NULL;
}

/* A thread stays here after its pause only if the end of that pause was lost. */
static struct collecting_thread *add_thread(struct native_events *events, uint32_t id)
{
	if (events->threads.count == MOST_THREADS)
		drop_thread(events, events->threads.items);

	struct collecting_thread *thread = ARRAY_PUSH(events->threads);
	thread->id = id;
	return thread;
}

static void add_placeholder_frame(struct collecting_thread *thread, const char *name)
{
	*ARRAY_PUSH(thread->frames) = (struct code_frame){ .function = name };
}

static void add_frames(struct native_events *events, struct collecting_thread *thread,
		       uint64_t address, int64_t self_ns)
{
	uint64_t offset;
	struct mapped_file *file = code_map_find(&events->map, address, &offset);
	const struct code_place *place =
		file && file->binary ? binary_place(file->binary, offset) : NULL;

	if (place && place->frames.count) {
		ARRAY_FOR_EACH(frame, place->frames)
			*ARRAY_PUSH(thread->frames) = *frame;
		return;
	}
	measure_add(file ? &file->unnamed_ns : &events->unmapped_ns, self_ns);
	add_placeholder_frame(thread, file ? file->label : "[unknown code]");
}

static void add_sample(struct native_events *events, struct collecting_thread *thread,
		       const struct wire_native *head, struct cursor stack)
{
	struct waiting_sample sample = {
		.time_ns = measure_checked(head->monotonic_ns - events->profile->zero_ns),
		.weight_ns = head->weight_ns,
		.sweeping = head->sweeping,
		.first_frame = thread->frames.count,
	};
	struct native_calls found;
	bool whole = unwind_sample(&events->map, head->registers, stack, &thread->entry, &found);

	for (size_t i = 0; i < found.count; i++)
		add_frames(events, thread, found.calls[i].instruction, i ? 0 : head->weight_ns);
	if (!whole) {
		add_placeholder_frame(thread, COLLECTOR_CALLERS_UNKNOWN);
		measure_add(&events->cut_ns, head->weight_ns);
	}
	sample.depth = thread->frames.count - sample.first_frame;
	*ARRAY_PUSH(thread->samples) = sample;
	events->waiting_frames += sample.depth;
	measure_add(&events->sampled_ns, head->weight_ns);
}

bool native_events_add(struct native_events *events, enum wire_type type, struct cursor payload)
{
	struct wire_native head;

	if (type == WIRE_NATIVE_START) {
		if (!events->started)
			code_map_read(&events->map);
		events->started = true;
		return true;
	}
	if (!cursor_copy(&payload, sizeof(head), &head) ||
	    !measured(measure_checked(head.weight_ns)) ||
	    !measured(measure_checked(head.monotonic_ns)))
		return false;
	if (type == WIRE_NATIVE_LOST || events->waiting_frames > MOST_WAITING_FRAMES) {
		measure_add(&events->lost_ns, head.weight_ns);
		return true;
	}

	struct collecting_thread *thread =
		find_thread(events, head.thread) ?: add_thread(events, head.thread);
	if (type == WIRE_NATIVE_ENTRY)
		unwind_entry(&events->map, head.registers, payload, &thread->entry);
	else
		add_sample(events, thread, &head, payload);
	return true;
}

/* Names and files last as long as the process, so their addresses serve as the key. */
static uint32_t call_from(struct native_events *events, uint32_t caller, struct code_frame frame)
{
	const char *key[] = { frame.function, frame.file };
	uint32_t *id = dictionary_find(&events->frame_ids, key, sizeof(key));

	if (!id) {
		id = dictionary_add(&events->frame_ids, key, sizeof(key), sizeof(*id));
		*id = profile_events_new_frame(events->profile,
					       frame.file ? FRAME_SOURCE : FRAME_RUNTIME,
					       frame.function, frame.file);
	}
	return profile_events_stack(events->profile, caller, *id, frame.line);
}

static void send_sample(struct native_events *events, const struct collecting_thread *thread,
			const struct waiting_sample *sample, enum gc_kind kind)
{
	enum collector_part part = collector_part_of(kind, sample->sweeping);
	uint32_t stack = call_from(events, 0,
				   (struct code_frame){ .function = collector_parts[part].frame });

	for (size_t i = sample->depth; i--;)
		stack = call_from(events, stack, thread->frames.items[sample->first_frame + i]);
	sink_send(events->profile->sink, EVENT_SAMPLE,
		  &(struct sample){ .process = events->profile->process,
				    .thread = thread->id,
				    .start_ns = sample->time_ns,
				    .stack = stack,
				    .count = 1,
				    .weight_type = WEIGHT_TYPE_NATIVE,
				    .weight = sample->weight_ns,
				    .label = collector_parts[part].title });
}

static void pass_on(void *self, struct event event)
{
	struct native_events *events = self;
	struct collecting_thread *thread =
		event.type == EVENT_PAUSE ? find_thread(events, event.pause->thread) : NULL;

	sink_send(events->profile->sink, event.type, event.any);
	if (!thread)
		return;
	/* An earlier sample is of a pause that was not recorded. */
	ARRAY_FOR_EACH(sample, thread->samples)
		if (sample->time_ns >= event.pause->start_ns)
			send_sample(events, thread, sample, event.pause->kind);
	drop_thread(events, thread);
}

struct sink native_events_sink(struct native_events *events)
{
	return (struct sink){ .accept = pass_on, .self = events };
}

void native_events_visit_frames(const struct native_events *events, struct id_visitor in_use)
{
	ARRAY_FOR_EACH(id, events->frame_ids.values)
		in_use.frame(in_use.self, events->profile->process, *(const uint32_t *)*id);
}

bool native_events_has_samples(const struct native_events *events)
{
	return events->sampled_ns || events->lost_ns;
}

static bool is_large(const struct native_events *events, int64_t gap_ns)
{
	return gap_ns > events->sampled_ns / SMALLEST_GAP;
}

static void explain_missing_names(const struct native_events *events,
				  const struct mapped_file *file)
{
	const struct profile_events *profile = events->profile;

	if (!file->binary)
		sink_warn(profile->sink, profile->process, "native_unreadable",
			  "%s could not be read, or was replaced while the program ran. Its "
			  "functions are counted together as %s.",
			  file->path, file->label);
	else if (binary_is_stripped(file->binary))
		sink_warn(profile->sink, profile->process, "native_stripped",
			  "%s is stripped, so most of its functions are counted together as %s. "
			  "To name them, install its debug symbols (build id: %s) and record "
			  "again. Debian and Ubuntu have them in a package whose name ends in "
			  "-dbgsym; Fedora has `dnf debuginfo-install`. A build from source keeps "
			  "its symbols.",
			  file->path, file->label, binary_build_id(file->binary) ?: "none");
}

void native_events_finish(struct native_events *events)
{
	struct sink sink = events->profile->sink;
	int64_t process = events->profile->process;

	ARRAY_FOR_EACH(value, events->map.files.values) {
		const struct mapped_file *file = *value;

		if (file->inode && is_large(events, file->unnamed_ns))
			explain_missing_names(events, file);
	}
	if (is_large(events, events->unmapped_ns))
		sink_warn(sink, process, "native_unmapped",
			  "Some samples of the collector are [unknown code]: the process's memory "
			  "map could not be read in time, or has no file at their addresses.");
	if (is_large(events, events->cut_ns))
		sink_warn(sink, process, "native_callers",
			  "%.0f%% of the collector's samples lack some callers, so the totals of "
			  "functions are too low. Their self times are not affected.",
			  100 * (double)events->cut_ns / (double)events->sampled_ns);
	if (events->lost_ns)
		sink_warn(
			sink, process, "native_lost",
			"The recorder fell behind, so samples for %.0f ms of the collector's time "
			"were left out. The times of its functions are too low.",
			(double)events->lost_ns / NS_PER_MS);
}
