/*
 * Facts about each runtime. Shared code asks for a fact here, and never compares a runtime's name.
 * A runtime is one file in this folder and one row in table.c.
 */
#pragma once

#include <stddef.h>

#include "model/model.h"

/* Which code is charged with a collection. */
enum blame {
	BLAME_USUAL, /* For a cause: use its runtime's usual_blame. */
	BLAME_OBJECTS, /* The code that allocated the objects that filled the heap. */
	BLAME_BYTES, /* The same, by the bytes that it allocated. */
	BLAME_TRIGGER, /* The code that began it, if that is known. */
};

/* A reason for a collection. */
struct cause {
	const char *name; /* As the runtime gives it. */
	const char *words; /* The same in plain words; NULL if the name is plain enough. */
	bool is_explicit; /* It runs whatever the state of the heap, so no size would prevent it. */
	/* The setting that a report shows beside it. The newest version comes first. */
	struct {
		const char *since, *text;
	} hints[3];
	enum blame blame;
};

/* A function of the collector that, with its callees, does one kind of work. */
struct collector_step {
	const char *function, *work;
};

/* A fact that a runtime's file leaves out is false, 0 or NULL. */
struct runtime {
	const char *name; /* As in process.runtime, recordings and JSON. */
	const char *display_name; /* For the start of a sentence: "Ruby", "The JVM". */

	/* What can be seen: the enum capabilities that its agent or log usually gives. */
	int64_t capabilities;
	/* The step in which a pause's CPU time is counted, if that is coarse. */
	int64_t cpu_resolution_ns;
	/* One thread does all the work of a pause, so wall time beyond its CPU time is waiting. */
	bool collects_on_one_thread;
	/* What its heap sizes leave out, as in "without what malloc holds". */
	const char *heap_leaves_out;
	/* The options that make it log its safepoints, if it has any. */
	const char *safepoint_log_options;
	/* Implementations that lack those options, as the start of process.description. */
	const char *without_safepoint_log[2];
	/* Before this version, the GC hooks of our agent slow every allocation. */
	const char *hooks_slow_before;

	/* How a report introduces the runtime's own counters; NULL for "The runtime's". */
	const char *account_owner;
	/* The name of its own counter of GC's CPU time. */
	const char *gc_time_counter;
	/* Its text report ends in the three totals of marking and sweeping that scripts read. */
	bool prints_phase_totals;

	/* bench pins it to one core. That is safe only if its collector ignores the core count. */
	bool is_pinned;
	/* The command that runs a benchmark's script if no side is named. One runtime has it. */
	const char *default_bench_command;

	const struct cause *causes;
	size_t cause_count;
	/* Chooses between a collection's cause and its major_cause, if it can have both. */
	const char *(*main_cause)(const struct collection *collection);
	enum blame usual_blame;
	/* A word that marks the pause of a major collection that covers only part of the heap. */
	const char *partial_major_pause;

	/* Of all its versions; the last has no function. NULL if --native cannot sample it. */
	const struct collector_step *collector_steps;

	const struct gc_setting *settings; /* Of all its versions: see setting.h. */
	size_t setting_count;
	const struct tuning_method *tuning; /* See tuning.h. NULL if `tune` cannot tune it. */
};

/* All that we know, followed by NULL. */
extern const struct runtime *const runtimes[];

/*
 * Neither returns NULL. An unknown name, or the NULL name of a total over several runtimes, gives
 * a runtime with no name and no facts.
 */
const struct runtime *runtime_named(const char *name);
const struct runtime *runtime_of(const struct process *process);

bool process_is_slowed_by_hooks(const struct process *process);

/* UNMEASURED unless the step is coarse. A pause that is shorter than the step has no CPU time. */
int64_t process_cpu_resolution_ns(const struct process *process);

/* The one cause to show for a collection. May be NULL. */
const char *runtime_main_cause(const struct runtime *runtime, const struct collection *collection);

enum blame runtime_blame(const struct runtime *runtime, const struct collection *collection);

/* NULL if the runtime's file does not list that cause. */
const struct cause *runtime_find_cause(const struct runtime *runtime, const char *name);

struct cause_advice {
	const char *words; /* The cause as it was given, if we have no plainer words. */
	const char *setting; /* NULL if there is none. */
};

/* The cause may be NULL, and the process may be a total over several runtimes. */
struct cause_advice cause_explain(const struct process *process, const char *cause);
