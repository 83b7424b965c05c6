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

struct jvm_event jvm_event_new(int64_t number)
{
	return (struct jvm_event){ .number = number,
				   .start_ns = UNMEASURED,
				   .wall_ns = UNMEASURED,
				   .sizes = JVM_NO_SIZES };
}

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

static void close_cycle(struct jvm_tracker *tracker, struct jvm_cycle *cycle, bool completed)
{
	if (!cycle->open)
		return;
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
	close_cycles(tracker);
	if (!tracker->saw_pause) {
		bool never_collected = tracker->has_header && !tracker->saw_gc;

		if (!never_collected)
			run->process.sight = tracker->saw_cycle ? SEES_COLLECTIONS | SEES_KINDS : 0;
		log_run_note(run, "This log holds no pauses. %s with %s.",
			     never_collected ? "If the JVM did collect, log them"
					     : "To see them, run Java",
			     tracker->advice);
	}
	log_run_end(run);
	*tracker = (struct jvm_tracker){ 0 };
}

/* Threads take their stamps before they take turns to write, so a small step back means nothing. */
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
	jvm_copy_name(tracker->collector, name, name + strlen(name));
	tracker->run.process.description = tracker->collector;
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
	tracker->saw_gc = tracker->saw_cycle = true;
	return cycle;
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

static void send_pause(struct jvm_tracker *tracker, struct collection *collection,
		       const struct jvm_event *event)
{
	struct pause pause = pause_new(tracker->run.process.id);
	const char *words = strstr(event->name, " (");
	char name[JVM_NAME_SIZE];

	jvm_copy_name(name, event->name, words ? words : event->name + strlen(event->name));
	pause.name = jvm_starts_with(event->name, "Young (Mixed)") ? "Mixed" : name;
	pause.start_ns = event->start_ns;
	pause.paused.wall_ns = event->wall_ns;
	log_run_pause(&tracker->run, collection, &pause);
	tracker->saw_gc = tracker->saw_pause = true;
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
	take_sizes(&cycle->collection, pause->sizes);
	send_pause(tracker, &cycle->collection, pause);
}

bool jvm_pause(struct jvm_tracker *tracker, struct jvm_event *pause)
{
	const struct pause_type *type = pause_types;

	while (type->name && !jvm_starts_with(pause->name, type->name))
		type++;
	if (!type->name)
		return false;
	if (pause->kind == GC_KIND_UNKNOWN)
		pause->kind = strstr(pause->name, "(Young)") ? GC_KIND_MINOR : type->kind;
	if (strstr(pause->name, "(Old)"))
		pause->heap = "old";
	if (type->role == ROLE_OPENS || type->role == ROLE_CONTINUES) {
		pause_in_cycle(tracker, pause, type->role == ROLE_OPENS);
		return true;
	}
	if (type->role == ROLE_REPLACES_CYCLE) {
		close_cycles(tracker);
		pause->cause[0] = '\0';
	}

	struct collection collection = new_collection(tracker, pause);
	collection.cause = pause->cause[0] ? pause->cause : NULL;
	take_sizes(&collection, pause->sizes);
	send_pause(tracker, &collection, pause);
	log_run_collection(&tracker->run, &collection);
	return true;
}

void jvm_phase(struct jvm_tracker *tracker, const struct jvm_event *phase)
{
	struct jvm_cycle *cycle = jvm_find_cycle(tracker, phase->number);

	tracker->saw_gc = true;
	log_run_span(&tracker->run, SPAN_CONCURRENT, phase->start_ns, phase->wall_ns, phase->name);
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
