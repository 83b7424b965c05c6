/*
 * A pause runs from ENTER to EXIT. START, END_MARK and END_SWEEP fall inside pauses and divide
 * them into marking and sweeping; the moments before START and after END_SWEEP go to the phase
 * beside them, so that mark and sweep add up to the pause.
 *
 * A global collection is one pause. It has an END_SWEEP for each heap, and one more before its
 * END_MARK for each heap whose lazy sweep it has to finish.
 */
#include "capture/ruby/events.h"

#include "base/text.h"

void ruby_events_init(struct ruby_events *events, struct sink sink, const struct process *process,
		      const struct wire_hello *hello, int64_t *last_id)
{
	*events = (struct ruby_events){
		.sink = sink,
		.process = process->id,
		.zero_ns = hello->monotonic_ns - process->start_ns,
		.heap_page_bytes = hello->heap_page_bytes,
		.last_id = last_id,
		.latest_ns = process->start_ns,
		.heap_at_start.allocated_objects = hello->allocated_before,
		.last_gc_count = hello->collections_before,
	};
}

static const char *cause_name(uint8_t cause)
{
	static const char *const names[] = { WIRE_CAUSE_NAMES };

	return cause < ARRAY_SIZE(names) ? names[cause] : NULL;
}

static void close_collection(struct ruby_events *events, bool whole)
{
	if (!events->in_collection)
		return;
	if (!whole && events->collection.extent == EXTENT_WHOLE)
		events->collection.extent = EXTENT_UNFINISHED;
	events->in_collection = false;
	sink_send(events->sink, EVENT_COLLECTION, &events->collection);
}

static void open_collection(struct ruby_events *events, const struct wire_gc_event *event,
			    enum collection_extent extent)
{
	struct collection *collection = &events->collection;

	*collection = collection_new(events->process, ++*events->last_id);
	collection->ractor = events->pause.ractor;
	collection->scope = events->pause.scope;
	collection->number = event->gc_count;
	collection->start_ns = collection->end_ns = events->pause.start_ns;
	collection->extent = extent;
	collection->cause = cause_name(event->cause);
	collection->major_cause = cause_name(event->major_cause);
	collection->kind = collection->major_cause ? GC_KIND_MAJOR : GC_KIND_MINOR;
	collection->paused = collection->mark = collection->sweep = (struct cost){ 0 };
	events->in_collection = true;
	events->kind_is_settled = extent == EXTENT_UNDER_WAY;
	events->major_count_at_start = event->major_count;
}

/*
 * Ruby adds to its count of majors just after START. Until a later event shows that count, the kind
 * is judged by whether there is a major cause.
 */
static void settle_kind(struct ruby_events *events, const struct wire_gc_event *event)
{
	struct collection *collection = &events->collection;
	bool major = event->major_count != events->major_count_at_start;

	if (!events->in_collection || events->kind_is_settled ||
	    event->gc_count != collection->number)
		return;
	events->kind_is_settled = true;
	collection->kind = major ? GC_KIND_MAJOR : GC_KIND_MINOR;
	if (!major)
		collection->major_cause = NULL;
}

/* Charges the time since the previous event. */
static void charge(struct ruby_events *events, const struct wire_gc_event *event, bool marking)
{
	struct pause *pause = &events->pause;
	struct collection *collection = &events->collection;
	struct cost cost = { .wall_ns = event->monotonic_ns - events->previous.monotonic_ns,
			     .cpu_ns = event->thread_cpu_ns - events->previous.thread_cpu_ns };

	cost_add(&pause->paused, cost);
	if (!events->in_collection)
		return;
	cost_add(marking ? &pause->mark : &pause->sweep, cost);
	cost_add(marking ? &collection->mark : &collection->sweep, cost);
	cost_add(&collection->paused, cost);
	collection->pause_count += pause->collection != collection->id;
	collection->end_ns = events->latest_ns;
	pause->collection = collection->id;
}

static void on_enter(struct ruby_events *events, const struct wire_gc_event *event)
{
	struct pause *pause = &events->pause;

	*pause = pause_new(events->process);
	pause->thread = event->thread;
	pause->ractor = event->ractor ? (int64_t)event->ractor : UNMEASURED;
	pause->scope = event->heap ? GC_SCOPE_LOCAL : GC_SCOPE_PROCESS;
	pause->start_ns = events->latest_ns;
	pause->paused = pause->mark = pause->sweep = (struct cost){ 0 };
	events->in_pause = true;
	events->phase = event->phase;

	if (event->phase == WIRE_PHASE_NONE || event->gc_count != events->collection.number)
		close_collection(events, false);
	if (event->phase != WIRE_PHASE_NONE && !events->in_collection)
		open_collection(events, event, EXTENT_UNDER_WAY);
}

static void note_heap_size(struct ruby_events *events, const struct wire_heap *heap)
{
	int64_t bytes;

	events->collection.heap_slots = measure_checked(heap->slots);
	if (heap->pages > 0 &&
	    !__builtin_mul_overflow(heap->pages, events->heap_page_bytes, &bytes))
		events->collection.heap_bytes = measure_checked(bytes);
}

/*
 * Under GC.stress, Ruby gives the cause as newobj or malloc. We recognise such a collection by two
 * signs: it sweeps at once, and at most one object was allocated since the last.
 */
static bool is_stress(const struct ruby_events *events, uint8_t clues)
{
	const struct collection *collection = &events->collection;
	bool for_slot = text_equal(collection->cause, "newobj");

	if (!for_slot && !text_equal(collection->cause, "malloc"))
		return false;
	if (!(clues & WIRE_CLUE_IMMEDIATE_SWEEP))
		return for_slot && events->back_to_back >= 3;
	return events->back_to_back || (for_slot && text_equal(collection->major_cause, "force"));
}

static void refine_cause(struct ruby_events *events, uint8_t clues)
{
	struct collection *collection = &events->collection;
	bool follows_at_once =
		measured(collection->allocated_objects) && collection->allocated_objects <= 1;

	events->back_to_back = follows_at_once ? events->back_to_back + 1 : 0;
	events->was_called_method = text_equal(collection->cause, "method");
	if (is_stress(events, clues))
		collection->cause = "stress";
	/*
	 * The first collection under GC.stress looks like one after a failed malloc. Neither passed
	 * the malloc limit.
	 */
	if (text_equal(collection->cause, "malloc") && clues & WIRE_CLUE_IMMEDIATE_SWEEP &&
	    text_equal(collection->major_cause, "force"))
		collection->cause = NULL;
	if (events->was_called_method && clues & WIRE_CLUE_NOT_GC_START)
		collection->cause = "capi";
	if (text_equal(collection->cause, "capi") && clues & WIRE_CLUE_NO_DESCRIPTORS)
		collection->cause = "nofile";
}

static bool is_global(const struct ruby_events *events)
{
	return events->in_collection && events->collection.scope == GC_SCOPE_GLOBAL;
}

/*
 * Only a Ractor's last collection has no cause. The Ractor that then takes over its heap is forced
 * into a major one.
 */
static void refine_cause_among_heaps(struct ruby_events *events, const struct wire_gc_event *event)
{
	struct collection *collection = &events->collection;
	bool forced = text_equal(collection->major_cause, "force");

	if (!is_global(events) && event->cause == WIRE_CAUSE_NONE)
		collection->cause = "ractor_end";
	if (forced &&
	    (text_equal(collection->cause, "newobj") || text_equal(collection->cause, "malloc")))
		collection->major_cause = "joined";
	/* The counter of allocations takes in those of that heap too. */
	if (collection->major_cause)
		collection->allocated_objects = UNMEASURED;
}

/* Ruby counts a global collection at its end, and until then reports the cause of the last. */
static void mark_as_global(struct ruby_events *events, uint8_t clues)
{
	struct collection *collection = &events->collection;

	collection->scope = events->pause.scope = GC_SCOPE_GLOBAL;
	collection->kind = GC_KIND_MAJOR;
	collection->cause = clues & WIRE_CLUE_NOT_GC_START ? "shared" : "method";
	collection->major_cause = NULL;
	collection->number++;
	collection->allocated_objects = UNMEASURED;
	events->kind_is_settled = events->saw_global = true;
	events->was_called_method = true; /* If it compacts. */
}

static void on_start(struct ruby_events *events, const struct wire_gc_event *event,
		     const struct wire_heap *heap)
{
	struct collection *collection = &events->collection;

	close_collection(events, events->phase == WIRE_PHASE_NONE);
	open_collection(events, event, EXTENT_WHOLE);
	events->collections_seen++;
	events->phase = WIRE_PHASE_MARK;

	collection->live_slots_before = measure_checked(heap->live_slots);
	if (event->gc_count - 1 == events->last_gc_count)
		collection->allocated_objects =
			measure_difference(measure_checked(heap->allocated_objects),
					   events->heap_at_start.allocated_objects);
	if (event->gc_count == events->previous.gc_count)
		mark_as_global(events, event->clues);
	else
		refine_cause(events, event->clues);
	if (events->has_other_heaps)
		refine_cause_among_heaps(events, event);
	note_heap_size(events, heap);
	events->heap_at_start = *heap;
	events->last_gc_count = collection->number;
}

/* A minor collection begins with the old and the remembered objects counted as marked. */
static void count_work(struct collection *collection, const struct wire_heap *start,
		       const struct wire_heap *end)
{
	int64_t marked = measure_checked(end->marked_slots);
	int64_t old = measure_checked(start->old_objects);
	int64_t remembered = measure_checked(start->remembered_unprotected);

	if (collection->kind == GC_KIND_MAJOR) {
		collection->marked_objects = marked;
		return;
	}
	collection->marked_objects =
		measure_difference(measure_difference(marked, old), remembered);
	collection->promoted_objects = measure_difference(measure_checked(end->old_objects), old);
	collection->remembered_objects = remembered;
}

static void on_end_mark(struct ruby_events *events, const struct wire_heap *heap)
{
	if (events->in_collection && events->collection.extent == EXTENT_WHOLE)
		count_work(&events->collection, &events->heap_at_start, heap);
	events->phase = WIRE_PHASE_SWEEP;
	/* These two then count the objects of all heaps. */
	if (is_global(events))
		return;
	events->collection.live_slots_after = measure_checked(heap->marked_slots);
	events->collection.old_objects = measure_checked(heap->old_objects);
}

static void on_end_sweep(struct ruby_events *events, const struct wire_heap *heap)
{
	if (!is_global(events))
		events->phase = WIRE_PHASE_NONE;
	note_heap_size(events, heap);
	if (events->collection.extent != EXTENT_UNDER_WAY && measured(heap->compactions))
		events->collection.compacted =
			heap->compactions != events->heap_at_start.compactions;
	/* GC.compact is a method too, though not one written in Ruby. */
	if (events->collection.compacted == 1 && events->was_called_method)
		events->collection.cause = "method";
}

static void on_exit_pause(struct ruby_events *events)
{
	events->in_pause = false;
	/* Ruby 3.3 enters its collector before it looks whether there is anything to do. */
	if (!events->in_collection)
		return;
	events->pause.kind = events->collection.kind;
	sink_send(events->sink, EVENT_PAUSE, &events->pause);
	if (is_global(events))
		events->phase = WIRE_PHASE_NONE;
	events->ractor_has_ended |= text_equal(events->collection.cause, "ractor_end");
	if (events->phase == WIRE_PHASE_NONE)
		close_collection(events, true);
}

/* After a lost event the open pause cannot be timed, so its collection is incomplete. */
static void abandon_pause(struct ruby_events *events)
{
	events->in_pause = false;
	if (events->in_collection && events->collection.extent == EXTENT_WHOLE)
		events->collection.extent = EXTENT_UNFINISHED;
}

static bool is_consistent(const struct ruby_events *events, enum wire_type type,
			  const struct wire_gc_event *event, int64_t now_ns)
{
	if (event->monotonic_ns < events->zero_ns + events->latest_ns ||
	    event->monotonic_ns > events->zero_ns + now_ns)
		return false;
	if (type == WIRE_GC_ENTER)
		return !events->in_pause;
	return events->in_pause && event->thread == events->previous.thread &&
	       event->thread_cpu_ns >= events->previous.thread_cpu_ns;
}

static void apply(struct ruby_events *events, enum wire_type type,
		  const struct wire_gc_event *event, const struct wire_heap *heap)
{
	events->latest_ns = event->monotonic_ns - events->zero_ns;
	settle_kind(events, event);
	if (type == WIRE_GC_ENTER) {
		on_enter(events, event);
		return;
	}
	if (type == WIRE_GC_START)
		on_start(events, event, heap);
	charge(events, event, events->phase == WIRE_PHASE_MARK && type != WIRE_GC_END_SWEEP);
	if (type == WIRE_GC_END_MARK)
		on_end_mark(events, heap);
	else if (type == WIRE_GC_END_SWEEP)
		on_end_sweep(events, heap);
	else if (type == WIRE_GC_EXIT)
		on_exit_pause(events);
}

bool gc_record_read(enum wire_type type, struct cursor payload, struct gc_record *record)
{
	bool has_heap = type != WIRE_GC_ENTER && type != WIRE_GC_EXIT;
	struct wire_gc_event *event = &record->event;

	*record = (struct gc_record){ .type = type };
	return type >= WIRE_GC_ENTER && type <= WIRE_GC_END_SWEEP &&
	       cursor_copy(&payload, sizeof(*event), event) &&
	       (!has_heap || cursor_copy(&payload, sizeof(record->heap), &record->heap)) &&
	       measured(measure_checked(event->gc_count)) &&
	       measured(measure_checked(event->thread_cpu_ns)) && event->phase <= WIRE_PHASE_SWEEP;
}

void ruby_events_add(struct ruby_events *events, const struct gc_record *record, int64_t now_ns)
{
	const struct wire_gc_event *event = &record->event;

	/* Joining a Ractor finishes the lazy sweep of its heap, outside any pause. */
	if (events->has_other_heaps && record->type == WIRE_GC_END_SWEEP && !events->in_pause)
		return;
	if (events->has_previous && event->losses != events->previous.losses)
		abandon_pause(events);
	if (is_consistent(events, record->type, event, now_ns)) {
		apply(events, record->type, event, &record->heap);
	} else {
		abandon_pause(events);
		events->unusable++;
	}
	events->previous = *event;
	events->has_previous = true;
}

void ruby_events_checkpoint(const struct ruby_events *events)
{
	struct collection so_far = events->collection;

	if (so_far.extent == EXTENT_WHOLE)
		so_far.extent = EXTENT_UNFINISHED;
	if (events->in_collection)
		sink_send(events->sink, EVENT_COLLECTION_SO_FAR, &so_far);
}

void ruby_events_finish(struct ruby_events *events)
{
	const struct collection *last = &events->collection;

	/*
	 * A collection that was cut off in its first pause has no time to show. Ruby's posted count
	 * leaves it out too.
	 */
	if (events->in_pause && events->in_collection && last->start_ns == events->pause.start_ns) {
		events->collections_seen -= last->extent != EXTENT_UNDER_WAY;
		events->in_collection = false;
	}
	close_collection(events, false);
}
