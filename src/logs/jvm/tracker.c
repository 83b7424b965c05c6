#include "logs/jvm/tracker.h"

enum pause_role { ROLE_WHOLE, ROLE_REPLACES_CYCLE, ROLE_OPENS, ROLE_CONTINUES };

/* The first that a name starts with applies. Only G1's Initial Mark has a cause. */
static const struct pause_type {
	const char *name;
	enum pause_role role;
	enum gc_kind kind;
} pause_types[] = {
	{ "Young (Mixed)", ROLE_WHOLE, GC_KIND_MAJOR },
	{ "Young", ROLE_WHOLE, GC_KIND_MINOR },
	{ "Mixed", ROLE_WHOLE, GC_KIND_MAJOR },
	{ "Full", ROLE_WHOLE, GC_KIND_MAJOR },
	{ "Initial Mark (", ROLE_WHOLE, GC_KIND_MINOR },
	{ "Degenerated GC", ROLE_REPLACES_CYCLE, GC_KIND_MAJOR },
	{ "Initial Mark", ROLE_OPENS, GC_KIND_MAJOR },
	{ "Init Mark", ROLE_OPENS, GC_KIND_MAJOR },
	{ "Init Traversal", ROLE_OPENS, GC_KIND_MAJOR },
	{ "Mark Start", ROLE_OPENS, GC_KIND_MAJOR },
	{ "Remark", ROLE_CONTINUES, GC_KIND_MAJOR },
	{ "Cleanup", ROLE_CONTINUES, GC_KIND_MAJOR },
	{ "Init ", ROLE_CONTINUES, GC_KIND_MAJOR },
	{ "Final ", ROLE_CONTINUES, GC_KIND_MAJOR },
	{ "Mark End", ROLE_CONTINUES, GC_KIND_MAJOR },
	{ "Relocate Start", ROLE_CONTINUES, GC_KIND_MAJOR },
	{ NULL, ROLE_WHOLE, GC_KIND_UNKNOWN },
};

/* A cycle may log sizes more than once: it began with the first, and ends with the last. */
static void take_sizes(struct collection *collection, struct jvm_sizes sizes)
{
	if (!measured(sizes.after_bytes))
		return;
	if (!measured(collection->used_before_bytes))
		collection->used_before_bytes = sizes.before_bytes;
	collection->used_after_bytes = sizes.after_bytes;
	collection->heap_bytes = sizes.capacity_bytes;
}

static void extend(struct collection *collection, const struct jvm_event *event)
{
	take_sizes(collection, event->sizes);
	if (measured(event->start_ns))
		collection->end_ns = measure_checked(measure_max(
			collection->end_ns, event->start_ns + measure_max(event->wall_ns, 0)));
}

static struct collection new_collection(struct jvm_tracker *tracker, const struct jvm_event *event)
{
	struct collection collection = log_run_new_collection(&tracker->run);

	collection.number = event->number;
	collection.kind = event->kind;
	collection.heap = event->kind == GC_KIND_MINOR ? "young" : event->heap;
	collection.start_ns = event->start_ns;
	return collection;
}

static void send_pause(struct jvm_tracker *tracker, struct jvm_cycle *cycle,
		       const struct jvm_event *event)
{
	struct pause pause = pause_new(tracker->run.process.id);
	char name[JVM_NAME_SIZE];

	jvm_copy_name(name, event->name, strchrnul(event->name, '('));
	pause.name = jvm_starts_with(event->name, "Young (Mixed)") ? "Mixed" : name;
	pause.start_ns = event->start_ns;
	pause.paused = (struct cost){ event->wall_ns, event->cpu_ns };
	heap_growth_add_pause(&tracker->growth, event->sizes, event->encloses_last);
	if (cycle) {
		log_run_pause(&tracker->run, &cycle->collection, &pause);
		return;
	}

	struct collection collection = new_collection(tracker, event);
	collection.cause = event->cause[0] ? event->cause : NULL;
	collection.allocated_bytes = heap_growth_take(&tracker->growth, tracker->has_header);
	take_sizes(&collection, event->sizes);
	log_run_pause(&tracker->run, &collection, &pause);
	log_run_collection(&tracker->run, &collection);
}

static void send_held_pause(struct jvm_tracker *tracker)
{
	if (tracker->held.waiting)
		send_pause(tracker, tracker->held.cycle, &tracker->held.event);
	tracker->held.waiting = false;
}

/* A cycle's own thread can log between a pause and its CPU time. */
static void settle_pause_before(struct jvm_tracker *tracker, const struct jvm_cycle *cycle)
{
	if (!tracker->saw_cpu || tracker->held.cycle == cycle)
		send_held_pause(tracker);
}

static void close_cycle(struct jvm_tracker *tracker, struct jvm_cycle *cycle, bool completed)
{
	settle_pause_before(tracker, cycle);
	if (!cycle->open)
		return;
	/* It collected nothing, and the full collection that ended it is counted by itself. */
	if (cycle->aborted) {
		cycle->collection.kind = GC_KIND_UNKNOWN;
		strcpy(cycle->cause, "Concurrent Mark Abort");
	}
	if (!completed && !cycle->may_be_over && cycle->collection.extent == EXTENT_WHOLE)
		cycle->collection.extent = EXTENT_UNFINISHED;
	cycle->collection.cause = cycle->cause[0] ? cycle->cause : NULL;
	log_run_collection(&tracker->run, &cycle->collection);
	cycle->open = false;
}

static void close_cycles(struct jvm_tracker *tracker)
{
	close_cycle(tracker, &tracker->minor, false);
	close_cycle(tracker, &tracker->major, false);
}

void jvm_end_run(struct jvm_tracker *tracker)
{
	struct log_run *run = &tracker->run;

	if (!tracker->running)
		return;
	send_held_pause(tracker);
	close_cycles(tracker);
	jvm_safepoints_end(&tracker->safepoints, &tracker->history, run);
	gc_ids_end(&tracker->ids);
	if (tracker->ids.counting && (tracker->saw_pause || tracker->saw_cycle))
		run->process.missed_collections = tracker->ids.missing;
	if (tracker->logs_collections && run->process.missed_collections <= 0)
		run->process.account.heap_growth_bytes =
			heap_growth_bytes(&tracker->growth, tracker->collector);
	if (!tracker->saw_pause) {
		bool never_collected = tracker->logs_collections && !tracker->saw_gc &&
				       !log_lines_not_understood(tracker->log);

		if (!never_collected)
			run->process.capabilities &=
				SEES_STOPS |
				(tracker->saw_cycle ? SEES_COLLECTIONS | SEES_KINDS : 0);
		log_run_warn(run, "no_pauses_logged", "%s. %s with %s.",
			     log_lines_not_understood(tracker->log)
				     ? "No pause could be read from this log"
				     : "This log holds no pauses",
			     never_collected ? "If the JVM did collect, log them"
					     : "To see them, run Java",
			     tracker->advice);
	}
	log_run_end(run);
	pause_history_deinit(&tracker->history);
	*tracker = (struct jvm_tracker){ 0 };
}

/* Threads stamp a line before they wait to write it, so a small step back in time is no restart. */
static bool uptime_starts_again(int64_t earlier_ns, int64_t later_ns)
{
	int64_t step_back_ns = earlier_ns - later_ns;

	return step_back_ns > NS_PER_S || (step_back_ns > NS_PER_S / 10 && step_back_ns > later_ns);
}

bool jvm_enter_run(struct jvm_tracker *tracker, struct log *log, struct jvm_stamp stamp,
		   const char *advice)
{
	if (stamp.is_uptime && uptime_starts_again(tracker->latest_uptime_ns, stamp.clock_ns))
		jvm_end_run(tracker);
	if (stamp.is_uptime)
		tracker->latest_uptime_ns = stamp.clock_ns;
	if (tracker->running)
		return false;
	tracker->running = true;
	tracker->log = log;
	tracker->advice = advice;
	tracker->run = log_run_begin(log, "jvm", SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS);
	return true;
}

int64_t jvm_time_before(struct jvm_tracker *tracker, struct jvm_stamp stamp, int64_t earlier_ns)
{
	int64_t *epoch_ns = &tracker->run.process.epoch_ns;
	int64_t now_ns = stamp.clock_ns;

	if (!measured(*epoch_ns))
		*epoch_ns =
			measure_difference(stamp.unix_ns, measured(now_ns) ? now_ns : earlier_ns);
	if (!measured(now_ns))
		now_ns = measure_difference(stamp.unix_ns, *epoch_ns);
	if (!measured(now_ns) || earlier_ns - now_ns > NS_PER_MS)
		return UNMEASURED;
	log_run_saw_time(&tracker->run, now_ns);
	/* Stamps are rounded to the millisecond, and durations are not. */
	return measure_max(now_ns - earlier_ns, 0);
}

void jvm_saw_header(struct jvm_tracker *tracker, struct jvm_stamp stamp)
{
	tracker->has_header = true;
	if (measured(jvm_time_before(tracker, stamp, 0)) && stamp.is_uptime)
		log_run_saw_time(&tracker->run, 0);
}

void jvm_set_version(struct jvm_tracker *tracker, const char *start, const char *end)
{
	jvm_copy_name(tracker->version, start, end);
	tracker->run.process.version = tracker->version;
}

void jvm_set_collector(struct jvm_tracker *tracker, const char *name)
{
	jvm_set_name(tracker->collector, name);
	tracker->run.process.description = tracker->collector;
}

struct jvm_cycle *jvm_find_cycle(struct jvm_tracker *tracker, int64_t number)
{
	if (tracker->minor.open && tracker->minor.collection.number == number)
		return &tracker->minor;
	if (tracker->major.open && tracker->major.collection.number == number)
		return &tracker->major;
	return NULL;
}

struct jvm_cycle *jvm_begin_cycle(struct jvm_tracker *tracker, const struct jvm_event *event)
{
	struct jvm_cycle *cycle = event->kind == GC_KIND_MINOR ? &tracker->minor : &tracker->major;

	close_cycle(tracker, cycle, false);
	*cycle = (struct jvm_cycle){ .open = true, .collection = new_collection(tracker, event) };
	memcpy(cycle->cause, event->cause, sizeof(cycle->cause));
	cycle->paused_before_ns = tracker->paused_ns;
	tracker->saw_gc = tracker->saw_cycle = true;
	return cycle;
}

struct jvm_cycle *jvm_begin_marking(struct jvm_tracker *tracker, struct jvm_event *event)
{
	event->kind = GC_KIND_MAJOR;
	event->heap = "old";
	strcpy(event->cause, JVM_MARKING_CYCLE);
	if (tracker->marking_cause[0])
		jvm_add_detail(event->cause, tracker->marking_cause);
	tracker->marking_cause[0] = '\0';
	return jvm_begin_cycle(tracker, event);
}

void jvm_end_cycle(struct jvm_tracker *tracker, const struct jvm_event *event, bool completed)
{
	struct jvm_cycle *cycle = jvm_find_cycle(tracker, event->number);

	if (!cycle)
		return;
	if (event->cause[0])
		memcpy(cycle->cause, event->cause, sizeof(cycle->cause));
	extend(&cycle->collection, event);
	close_cycle(tracker, cycle, completed);
}

static void hold_pause(struct jvm_tracker *tracker, struct jvm_cycle *cycle,
		       const struct jvm_event *pause)
{
	jvm_safepoints_make_room(&tracker->safepoints, &tracker->history, &tracker->run);
	pause_history_add(&tracker->history,
			  (struct past_pause){ pause->number, pause->start_ns, pause->wall_ns });
	measure_add(&tracker->paused_ns, pause->wall_ns);
	tracker->saw_gc = tracker->saw_pause = true;
	/*
	 * The log gives one CPU time for a young pause and the full collection inside it. It is
	 * charged to the full collection, which took most of it.
	 */
	if (pause->encloses_last) {
		send_pause(tracker, cycle, pause);
		return;
	}
	tracker->held.waiting = true;
	tracker->held.event = *pause;
	tracker->held.cycle = cycle;
}

static void pause_in_cycle(struct jvm_tracker *tracker, struct jvm_event *pause, bool opens)
{
	struct jvm_cycle *cycle = jvm_find_cycle(tracker, pause->number);

	if (!cycle || (opens && !measured(pause->number))) {
		bool began_before_log = !opens && !tracker->saw_cycle && !tracker->has_header;

		pause->cause[0] = '\0';
		cycle = jvm_begin_cycle(tracker, pause);
		if (began_before_log)
			cycle->collection.extent = EXTENT_UNDER_WAY;
	}
	cycle->may_be_over = jvm_starts_with(pause->name, "Final ") &&
			     !jvm_starts_with(pause->name, "Final Mark");
	cycle->cleaned_up |= jvm_starts_with(pause->name, "Cleanup");
	take_sizes(&cycle->collection, pause->sizes);
	hold_pause(tracker, cycle, pause);
}

bool jvm_pause(struct jvm_tracker *tracker, struct jvm_event *pause)
{
	const struct pause_type *type = pause_types;

	while (type->name && !jvm_starts_with(pause->name, type->name))
		type++;
	if (!type->name)
		return false;
	if (!pause->encloses_last)
		send_held_pause(tracker);
	if (pause->kind == GC_KIND_UNKNOWN)
		pause->kind = type->role != ROLE_WHOLE && strstr(pause->name, "(Young)")
				      ? GC_KIND_MINOR
				      : type->kind;
	if (type->role != ROLE_WHOLE && strstr(pause->name, "(Old)"))
		pause->heap = "old";
	if (type->role == ROLE_OPENS || type->role == ROLE_CONTINUES) {
		pause_in_cycle(tracker, pause, type->role == ROLE_OPENS);
		return true;
	}
	if (type->role == ROLE_REPLACES_CYCLE) {
		close_cycles(tracker);
		strcpy(pause->cause, "Degenerated GC");
	}
	if (pause->starts_marking)
		memcpy(tracker->marking_cause, pause->cause, sizeof(pause->cause));
	if (pause->failure)
		jvm_add_detail(pause->cause, pause->failure);
	/* Plain -Xlog:gc has no line for the abort that a full collection brings about. */
	if (tracker->major.logged_whole && !tracker->major.cleaned_up &&
	    jvm_starts_with(pause->name, "Full"))
		tracker->major.aborted = true;
	hold_pause(tracker, NULL, pause);
	return true;
}

void jvm_pause_cpu_time(struct jvm_tracker *tracker, int64_t number, int64_t cpu_ns)
{
	struct jvm_event *pause = &tracker->held.event;

	tracker->saw_cpu = tracker->running;
	if (!tracker->held.waiting || (number != pause->number && number + 1 != pause->number))
		return;
	pause->cpu_ns = cpu_ns;
	send_held_pause(tracker);
}

void jvm_safepoint(struct jvm_tracker *tracker, struct jvm_safepoint *safepoint,
		   struct jvm_stamp stamp)
{
	send_held_pause(tracker);
	safepoint->start_ns = jvm_time_before(tracker, stamp, safepoint->wall_ns);
	/* In old versions the line has no stamp, but it follows its pause at once. */
	if (!measured(safepoint->start_ns) && measured(tracker->run.process.end_ns))
		safepoint->start_ns =
			measure_max(0, tracker->run.process.end_ns - safepoint->wall_ns);
	jvm_safepoints_add(&tracker->safepoints, &tracker->history, &tracker->run, safepoint);
	tracker->saw_gc |= tracker->safepoints.saw_gc;
}

void jvm_saw_number(struct jvm_tracker *tracker, int64_t number)
{
	struct log_run *run = &tracker->run;

	gc_ids_saw(&tracker->ids, number);
	if (tracker->ids.missing > measure_max(run->process.missed_collections, 0) &&
	    tracker->saw_pause) {
		run->process.missed_collections = tracker->ids.missing;
		run->announced = false;
	}
}

void jvm_phase(struct jvm_tracker *tracker, const struct jvm_event *phase)
{
	struct jvm_cycle *cycle = jvm_find_cycle(tracker, phase->number);
	struct span span = { .start_ns = phase->start_ns,
			     .wall_ns = phase->wall_ns,
			     .name = phase->name };
	bool whole_cycle = jvm_starts_with(phase->name, JVM_MARKING_CYCLE) ||
			   jvm_starts_with(phase->name, "Concurrent Cycle");

	tracker->saw_gc = true;
	/* Without stamps, the order of the lines shows which pauses fell in a cycle. */
	if (whole_cycle && cycle && !measured(span.start_ns))
		span.wall_ns = measure_max(
			0, span.wall_ns - (tracker->paused_ns - cycle->paused_before_ns));
	pause_history_send_phase(&tracker->history, &tracker->run, &span,
				 whole_cycle ? UNMEASURED : phase->number);
	if (!cycle)
		return;
	cycle->has_phases = true;
	extend(&cycle->collection, phase);

	/* Shenandoah cleans up after marking, where it may stop, and again after its last pause. */
	bool cleanup = jvm_starts_with(phase->name, "Concurrent cleanup");
	if ((cleanup && cycle->may_be_over) || !strcmp(phase->name, "Concurrent Reset"))
		close_cycle(tracker, cycle, true);
	cycle->may_be_over |= cleanup;
}
