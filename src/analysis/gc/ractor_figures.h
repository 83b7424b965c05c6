/* The collections of one process, by the Ractor that ran them. */
#pragma once

#include "analysis/gc/gc_sum.h"
#include "analysis/gc/utilisation.h"
#include "base/dictionary.h"
#include "model/sink.h"

struct ractor_figures {
	int64_t id; /* UNMEASURED in the row for all that did not fit. */
	struct gc_sum sum;
	int64_t majors, globals;

	/* The rest are measured only where each Ractor has a heap. */
	int64_t start_ns, end_ns, elapsed_ns;
	int64_t local_ns; /* Its local pauses, inside the time that the process covers. */
	int64_t held_ns; /* Those, and the global pauses of all Ractors while it lived. */
	struct utilisation utilisation;
};

/* Starts zeroed, except for `blank`. */
struct ractor_table {
	struct utilisation blank; /* The template for each Ractor's utilisation. */
	struct dictionary by_id;
	ARRAY(struct paused_span) global_pauses;
};

/* Takes any event of the process, and keeps nothing unless that has several Ractors. */
void ractor_table_add(struct ractor_table *table, const struct process *process,
		      struct event event);
/* After the last event. It puts by_id.values in order of id. */
void ractor_table_finish(struct ractor_table *table, const struct process *process);
void ractor_table_deinit(struct ractor_table *table);

/* GC's share of the Ractor's time, from 0 to 1, or NAN. */
double ractor_share(const struct ractor_figures *ractor);
