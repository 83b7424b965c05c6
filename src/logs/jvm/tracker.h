/*
 * Turns what a JVM logs into runs, collections and pauses, for both formats. A collection is either
 * one pause, or a concurrent cycle with several. At most one minor and one major cycle are open.
 */
#pragma once

#include "logs/jvm/fields.h"
#include "logs/jvm/gc_ids.h"
#include "logs/jvm/heap_growth.h"
#include "logs/jvm/safepoints.h"
#include "logs/log.h"

#define JVM_MARKING_CYCLE "Concurrent Mark Cycle"

/* A pause, a phase, or the start or end of a cycle. */
struct jvm_event {
	int64_t number; /* The JVM's GC id. */
	int64_t start_ns, wall_ns, cpu_ns;
	bool encloses_last; /* The previous pause ran inside this one. */
	bool starts_marking; /* A young pause of G1 that begins a cycle. */
	enum gc_kind kind;
	const char *heap;
	const char *failure; /* G1's words for running out of room to copy objects to; or NULL. */
	struct jvm_sizes sizes;
	char name[JVM_NAME_SIZE], cause[JVM_NAME_SIZE];
};

struct jvm_cycle {
	bool open;
	bool may_be_over; /* Shenandoah does not say when a cycle ends. */
	bool logged_whole; /* G1 logs the time of the cycle, as well as of the phases in it. */
	bool has_phases;
	bool cleaned_up, aborted; /* Of G1's marking. */
	int64_t paused_before_ns; /* The run's pause time when it began. */
	struct collection collection;
	char cause[JVM_NAME_SIZE];
};

/* The latest pause. Its CPU time comes on a later line. */
struct jvm_held_pause {
	bool waiting;
	struct jvm_event event;
	struct jvm_cycle *cycle; /* NULL if the pause is a whole collection. */
};

struct jvm_tracker {
	bool running;
	struct log *log;
	struct log_run run;
	const char *advice; /* The flag that logs pauses. */
	char version[JVM_NAME_SIZE], collector[JVM_NAME_SIZE];
	bool has_header, saw_gc, saw_pause, saw_cycle, saw_cpu;
	bool logs_collections; /* The header shows that any collection would have been logged. */
	int64_t latest_uptime_ns;
	int64_t paused_ns;
	char marking_cause[JVM_NAME_SIZE]; /* Of the pause that began G1's next cycle. */
	struct jvm_cycle minor, major;
	struct jvm_held_pause held;
	struct pause_history history;
	struct jvm_safepoints safepoints;
	struct gc_ids ids;
	struct heap_growth growth;
};

/* It runs for most lines, and clearing the whole of both names would take longer than the rest. */
static inline void jvm_event_init(struct jvm_event *event, int64_t number)
{
	event->number = number;
	event->start_ns = event->wall_ns = event->cpu_ns = UNMEASURED;
	event->encloses_last = event->starts_marking = false;
	event->kind = GC_KIND_UNKNOWN;
	event->heap = event->failure = NULL;
	event->sizes = JVM_NO_SIZES;
	event->name[0] = event->cause[0] = '\0';
}

static inline struct jvm_event jvm_event_new(int64_t number)
{
	struct jvm_event event = { 0 };

	jvm_event_init(&event, number);
	return event;
}

/* Begins a run, unless one is going on that the stamp can belong to. Returns whether it did. */
bool jvm_enter_run(struct jvm_tracker *tracker, struct log *log, struct jvm_stamp stamp,
		   const char *advice);
void jvm_end_run(struct jvm_tracker *tracker);

/* The run's time at `earlier_ns` before the stamp. */
int64_t jvm_time_before(struct jvm_tracker *tracker, struct jvm_stamp stamp, int64_t earlier_ns);

/* The log holds the JVM's start. */
void jvm_saw_header(struct jvm_tracker *tracker, struct jvm_stamp stamp);
void jvm_set_version(struct jvm_tracker *tracker, const char *start, const char *end);
void jvm_set_collector(struct jvm_tracker *tracker, const char *name);

/* Finds the pause's kind and its part in a collection by its name. False if that is unknown. */
bool jvm_pause(struct jvm_tracker *tracker, struct jvm_event *pause);
void jvm_phase(struct jvm_tracker *tracker, const struct jvm_event *phase);

/* For the latest pause, if it has this number. */
void jvm_pause_cpu_time(struct jvm_tracker *tracker, int64_t number, int64_t cpu_ns);

/* The stamp is of its end. */
void jvm_safepoint(struct jvm_tracker *tracker, struct jvm_safepoint *safepoint,
		   struct jvm_stamp stamp);

void jvm_saw_number(struct jvm_tracker *tracker, int64_t number);

/* NULL if no such cycle is open. */
struct jvm_cycle *jvm_find_cycle(struct jvm_tracker *tracker, int64_t number);
struct jvm_cycle *jvm_begin_cycle(struct jvm_tracker *tracker, const struct jvm_event *event);
/* G1 logs no cause for a cycle, so it goes by its name and the cause of the pause that began it. */
struct jvm_cycle *jvm_begin_marking(struct jvm_tracker *tracker, struct jvm_event *event);
void jvm_end_cycle(struct jvm_tracker *tracker, const struct jvm_event *event, bool completed);
