/*
 * Assigns a run's GC events to its iterations. A pause belongs to the iteration in which it falls.
 * A collection belongs, with all of its marking and sweeping, to the one in which it began.
 */
#pragma once

#include "compare/results.h"
#include "model/sink.h"

struct iteration_span {
	int64_t start_ns, end_ns;
};

/* The events that count: of one process, or with a pid of 0 of all and at any time. */
struct measured_scope {
	int64_t pid;
	const struct iteration_span *spans; /* Of the measured iterations. */
	size_t span_count;
};

bool measured_scope_has(struct measured_scope scope, int64_t pid, int64_t ns);

/* Starts zeroed. */
struct iteration_gc {
	ARRAY(struct process) processes; /* By id, from 1. */
	ARRAY(struct pause) pauses;
	ARRAY(struct collection) collections; /* Of their texts, only the causes are kept. */
	struct strings causes;
	ARRAY(struct span) safepoints; /* Without their names. */
	struct totals totals[GC_KIND_COUNT]; /* A process of 0 marks those that did not come. */
	char *description;
	struct strings notes; /* Not about one process; for example, why none was recorded. */
	bool slowed_by_hooks;
};

struct sink iteration_gc_sink(struct iteration_gc *events);
void iteration_gc_deinit(struct iteration_gc *events);

/*
 * Fills in the GC fields of the run, whose iterations have the given spans, from one process or,
 * with a pid of 0, from all. Returns a set of enum gap.
 */
unsigned iteration_gc_apply(const struct iteration_gc *events, int64_t pid,
			    const struct iteration_span *spans, struct run *run);
