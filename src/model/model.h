/*
 * The events that captures and log readers send, and reports take. A process has collections, and a
 * collection has one or more pauses. Times named start_ns and end_ns count from the zero of the
 * recording or log. Enum values are stored in recordings: only append.
 */
#pragma once

#include "model/measure.h"
#include "model/note.h"

enum gc_kind {
	GC_KIND_UNKNOWN = 0,
	GC_KIND_MINOR = 1,
	GC_KIND_MAJOR = 2,
	GC_KIND_SYNC = 3, /* A pause of GHC's nonmoving collector. It is no collection. */
	GC_KIND_COUNT,
};

/* Whose heap a collection works on, and who waits for its pauses. */
enum gc_scope {
	GC_SCOPE_PROCESS = 0, /* There is one heap. */
	GC_SCOPE_LOCAL = 1, /* One Ractor's. The others run on, and may collect at the same time. */
	GC_SCOPE_GLOBAL = 2, /* Those of all Ractors. */
	GC_SCOPE_COUNT,
};

#define MAIN_RACTOR 1

/*
 * What can be seen of a process. If there are no events, a figure whose SEES_ flag is set is 0, and
 * any other is unknown.
 */
enum capabilities {
	SEES_COLLECTIONS = 1,
	SEES_PAUSES = 2,
	SEES_KINDS = 4,
	SEES_PHASES = 8,
	SEES_CPU = 16,
	SEES_EVERYTHING = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS | SEES_PHASES | SEES_CPU,
	SEES_STOPS = 32, /* All the time that the program could not run, in a pause or not. */
	HIDES_COLLECTIONS = 64, /* An unknown number of collections were not seen. */
	HIDES_WAITS = 128, /* Threads waited for each other before a pause, for an unknown time. */
	SEES_REQUESTS = 256,
	HIDES_ANYTHING = HIDES_COLLECTIONS | HIDES_WAITS,
	HAS_RACTORS = 512, /* It used several, and its events say which. */
	HAS_LOCAL_HEAPS = 1024, /* Its pauses may overlap, so their sum is no share of its time. */
};

enum process_ending {
	ENDING_UNKNOWN = 0, /* The recording or log stops while the process is running. */
	ENDING_EXIT = 1,
	ENDING_EXEC = 2,
	ENDING_DETACH = 3,
	ENDING_COUNT,
};

/* The runtime's own counters, over the time that we recorded. They are a check on our figures. */
struct account {
	int64_t collections, major;
	int64_t gc_cpu_ns, gc_cpu_resolution_ns;
	int64_t allocated_objects;
	int64_t first_heap_slots, last_heap_slots;
	int64_t taken_ns; /* When it was last read. */
	int64_t collections_before; /* Those that ran before start_ns. */

	/* GHC's. */
	struct cost init, mutator, concurrent, total;
	int64_t time_resolution_ns; /* Of those four: a 0 means less than this. */
	int64_t allocated_bytes, copied_bytes, memory_bytes;
	int64_t max_residency_bytes, mean_residency_bytes, residency_samples;
	int64_t parallel_minors; /* Collections of generation 0 that several threads joined. */

	/* The JVM's total heap growth between pauses, which is close to all that it allocated. */
	int64_t heap_growth_bytes;
};

/* One program in one process: an exec begins another, with the same pid. */
struct process {
	int64_t id; /* From 1, in order of appearance. */
	int64_t pid, parent_pid;
	const char *title;
	const char *runtime, *version, *description;
	const char *origin; /* "agent", "probes", or the name of a log format. */
	int64_t capabilities; /* A set of enum capabilities. */
	int64_t start_ns, end_ns; /* The end may be unknown although there is an ending. */
	int64_t epoch_ns; /* The Unix time that a start_ns of 0 stands for. */
	enum process_ending ending;
	int64_t missed_collections, dropped_events;
	struct account account;
	/* The last ids that a rolling recording has dropped; unmeasured until it drops any. */
	int64_t dropped_frames, dropped_stacks;
};

enum collection_extent {
	EXTENT_WHOLE = 0,
	EXTENT_UNDER_WAY = 1, /* Its start was not seen. It is not counted, but its pauses are. */
	EXTENT_UNFINISHED = 2, /* Its end, or some part of it, was not seen. */
	EXTENT_COUNT,
};

struct collection {
	int64_t process, id; /* The id counts from 1 in each process. */
	int64_t number; /* The runtime's own. */
	int64_t start_ns, end_ns;
	enum gc_kind kind;
	enum collection_extent extent;
	const char *cause, *major_cause; /* In the runtime's words. */
	int64_t compacted; /* 0 or 1. */
	int64_t pause_count;
	struct cost paused, mark, sweep;
	int64_t heap_slots, live_slots_before, live_slots_after, old_objects;
	int64_t allocated_objects; /* Since the previous collection began. */
	int64_t allocated_bytes; /* Since the last collection that has it. It is not stored. */
	int64_t heap_bytes; /* Its capacity afterwards. */
	int64_t used_before_bytes, used_after_bytes;
	const char *heap; /* What it collected: "young", "old". The sizes are of the whole. */
	int64_t marked_objects; /* By this collection: a minor one passes over the old objects. */
	/* Of a minor collection: made old by it, and scanned again for lack of a write barrier. */
	int64_t promoted_objects, remembered_objects;
	int64_t ractor; /* That began it. With several heaps, the sizes are this one's. */
	enum gc_scope scope;
};

struct pause {
	int64_t process, collection;
	int64_t thread;
	int64_t start_ns;
	enum gc_kind kind;
	struct cost paused, mark, sweep;
	const char *name; /* The runtime's, such as "Remark"; may be NULL. */
	int64_t ractor; /* That did the work. */
	enum gc_scope scope;
};

enum span_type {
	SPAN_CONCURRENT = 0, /* A phase beside the program, until it ends or a pause comes. */
	SPAN_STALL = 1, /* One thread waiting for memory. */
	SPAN_GC_SAFEPOINT = 2, /* The program is stopped, from the request on. Pauses lie inside. */
	SPAN_OTHER_SAFEPOINT = 3, /* The same, for an operation that is not GC. */
	SPAN_REACHING_SAFEPOINT = 4, /* The first part of either: until the last thread stops. */
	SPAN_CONCURRENT_RESUMED = 5, /* The last concurrent phase goes on after a pause. */
	SPAN_TYPE_COUNT,
};

/* A stretch of time that is not a pause. If a process has safepoints, they cover all its pauses. */
struct span {
	int64_t process;
	enum span_type type;
	int64_t start_ns, wall_ns;
	const char *name;
};

/*
 * A runtime's own totals. A field that is measured replaces our sum over the events, since events
 * may be rounded or missing. GC_KIND_UNKNOWN stands for all collections together, without the
 * syncs.
 */
struct totals {
	int64_t process;
	enum gc_kind kind;
	int64_t count; /* Of collections, each of them one pause; or of syncs. */
	struct cost paused;
	int64_t max_ns;
	int64_t resolution_ns; /* Of `paused`: a 0 means less than this. */
};

/* A named figure of a process at one time, such as its resident memory or a setting in force. */
struct counter {
	int64_t process;
	int64_t time_ns; /* UNMEASURED if it holds for the whole life of the process. */
	const char *name; /* It ends in the unit. */
	int64_t value;
	const char *text; /* For a value that is no whole number; otherwise NULL. */
};

/* A web request, a job, or one call of a chosen method. It is sent when it has ended. */
struct request {
	int64_t process;
	int64_t thread; /* The kernel's id, as in a pause. */
	int64_t start_ns, wall_ns; /* Both are always measured. */
	const char *name; /* Never NULL. */
};

/* Each gives a value in which nothing is measured yet. */
struct account account_unmeasured(void);
struct process process_new(int64_t id);
struct collection collection_new(int64_t process, int64_t id);
struct pause pause_new(int64_t process);

struct totals totals_new(int64_t process, enum gc_kind kind);

/* A copy that owns its strings; release it with process_deinit. */
struct process process_copy(const struct process *process);
void process_deinit(struct process *process);

/* Where each Ractor has a heap, charts and figures of the heap follow the main Ractor's. */
bool collection_is_of_main_heap(const struct collection *collection);

/* NULL for GC_SCOPE_PROCESS. */
const char *gc_scope_name(enum gc_scope scope);
/* NULL for an unknown kind. */
const char *gc_kind_name(enum gc_kind kind);
