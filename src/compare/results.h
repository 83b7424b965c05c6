/* The raw measurements of a comparison. What was not measured is NAN. */
#pragma once

#include <jansson.h>

#include "analysis/gc/work.h"
#include "base/memory.h"
#include "compare/allocation_lines.h"
#include "compare/function_times.h"
#include "model/model.h"

enum clock_kind { CLOCK_KIND_WALL, CLOCK_KIND_CPU };

/* A time on the CPU clock follows its wall time, so that FIELD + clock picks either. */
enum iteration_field {
	FIELD_TIME_MS,
	FIELD_TIME_CPU_MS,
	FIELD_PAUSE_MS,
	FIELD_PAUSE_CPU_MS,
	FIELD_MARK_MS,
	FIELD_MARK_CPU_MS,
	FIELD_SWEEP_MS,
	FIELD_SWEEP_CPU_MS,
	FIELD_MARKED_OBJECTS, /* These five are of collections only. */
	FIELD_PROMOTED_OBJECTS,
	FIELD_REMEMBERED_OBJECTS,
	FIELD_OBJECT_MARK_NS,
	FIELD_OBJECT_MARK_CPU_NS,
	FIELD_WITHOUT_GC_MS,
	FIELD_WITHOUT_GC_CPU_MS,
	FIELD_LONGEST_PAUSE_MS,
	FIELD_LONGEST_PAUSE_CPU_MS,
	FIELD_COLLECTIONS,
	FIELD_MINORS,
	FIELD_MAJORS,
	FIELD_OBJECTS,
	FIELD_RSS_BYTES,
	FIELD_ALLOCATED_BYTES,
	FIELD_COPIED_BYTES,
	FIELD_MAX_RESIDENCY_BYTES,
	FIELD_COUNT,
	FIELD_REQUEST_P50_MS, /* These three name figures of a whole run, in server_figures. */
	FIELD_REQUEST_P99_MS,
	FIELD_PSS_BYTES,
};

/* One collection has the same fields, of which it uses pause, mark, sweep and the work done. */
#define COLLECTION_FIELD_END (FIELD_OBJECT_MARK_CPU_NS + 1)

struct iteration {
	double values[FIELD_COUNT];
};

/* A collection belongs, whole, to the iteration in which it began. */
struct timed_collection {
	size_t iteration;
	enum gc_kind kind;
	double values[COLLECTION_FIELD_END];
};

struct size_pool {
	int64_t slot_bytes; /* UNMEASURED for the heap as a whole. */
	int64_t slots, live_slots;
};

struct server_figures {
	double requests, request_p50_ms, request_p99_ms; /* Of the measured iterations. */
	double peak_pss_bytes; /* Of all its processes, at the end of an iteration. */
};

/* One execution of a side. Its iterations depend on each other, so a run is one sample. */
struct run {
	size_t benchmark, side;
	int64_t round; /* Runs of one round are compared with each other. */
	char *description; /* Of its runtime; may be NULL. */
	bool whole_process, slowed_by_hooks;
	size_t warmup; /* The number of iterations at the start that do not count. */
	ARRAY(struct iteration) iterations;
	ARRAY(struct timed_collection) collections;
	ARRAY(struct size_pool) pools;
	struct function_times functions;
	struct allocation_lines allocation_lines; /* Of another process, which was not timed. */
	bool is_server;
	struct server_figures server; /* Only if it is one. */
	double peak_rss_bytes;
	double final_rss_bytes; /* After a last full collection. */
	json_t *jit_stats; /* An object of what the JIT compiler counted; may be NULL. */
};

struct failure {
	size_t benchmark, side;
	char *reason, *stderr_text;
};

/* Starts zeroed. The first side is the baseline. */
struct results {
	struct strings benchmarks, sides;
	struct strings commands; /* For each side; empty if unknown. */
	ARRAY(struct run) runs;
	ARRAY(struct failure) failures;
	struct strings methods; /* How and where it was measured, a sentence each. */
	struct strings notes;
	int64_t round_count;
	bool benchmarks_share_processes; /* Then they are not independent, and have no mean. */
};

/* Some runs of a struct results, in order of round. It points into the results. */
struct run_list {
	const struct run **items;
	size_t count, capacity;
};

struct iteration iteration_unmeasured(void);
/* Fills in the fields that follow from the others. */
void iteration_derive(struct iteration *iteration);
/* Sets the collection's fields of work to the means for one collection. */
void timed_collection_put_work(struct timed_collection *collection, const struct gc_work *work);
/* Sets a field to the wall time, and the next field to the CPU time. */
void fields_put_cost(double *values, size_t field, struct cost cost);

double ms_or_nan(int64_t ns);
double count_or_nan(int64_t count);

/* Has nothing measured yet. */
struct run run_new(void);
void run_deinit(struct run *run);

/* Each gives the index, adding the name if it is new. */
size_t results_benchmark(struct results *results, const char *name);
size_t results_side(struct results *results, const char *name, const char *command);

/* Formats a sentence and adds it to the list, unless the list already has it. */
PRINTF_LIKE(2) void results_remark(struct strings *list, const char *format, ...);

void results_deinit(struct results *results);

/* The runs of one side on one benchmark. Call run_list_deinit on the list. */
struct run_list results_runs_of(const struct results *results, size_t benchmark, size_t side);
void run_list_deinit(struct run_list *list);

/*
 * Keeps only the rounds that both lists have, so that a->items[i] pairs with b->items[i]. If they
 * share fewer than two rounds, it changes nothing and returns false.
 */
bool run_lists_pair(struct run_list *a, struct run_list *b);
