#include "compare/gaps.h"
#include "runtimes/runtime.h"

#include <math.h>

#define LOST_COLLECTIONS \
	(GAP_NO_RUNTIME | GAP_MISSED_COLLECTIONS | GAP_DROPPED_EVENTS | GAP_HIDDEN_COLLECTIONS)

static const struct {
	enum gap gap;
	const char *withheld, *reason;
} explanations[] = {
	{ GAP_NO_RUNTIME, "GC figures",
	  "no supported runtime reported its collections. A Ruby must read RUBYOPT and load "
	  "extensions, so build `ruby` rather than `miniruby`. To compare without GC, use "
	  "--no-gc" },
	{ GAP_MISSED_COLLECTIONS, "GC figures",
	  "the runtime counted collections that were not recorded" },
	{ GAP_DROPPED_EVENTS, "GC figures", "events were dropped" },
	{ GAP_HIDDEN_COLLECTIONS, "GC figures and allocations",
	  "some of its collections could not be seen" },
	{ GAP_HIDDEN_WAITS, "The wall time of pauses, and the time without GC,",
	  "its Ractors wait for each other before a pause, and pausewatch cannot see that wait" },
	{ GAP_LONG_SAFEPOINTS, "Waits for threads to stop, and safepoints that are not for GC,",
	  "they count as time without GC, but stopped the JVM for much longer than its pauses "
	  "alone. `pausewatch record` shows them" },
	{ GAP_OTHER_RACTORS, "Allocations and heap utilisation",
	  "it starts Ractors, and this Ruby counts the objects of each one separately" },
	{ GAP_OVERLAPPING_PAUSES, "Wall times without GC",
	  "its Ractors collect side by side, so GC's times are sums over the Ractors" },
	{ GAP_CHILDREN, "The GC, allocations, memory and CPU time of child processes",
	  "only the process that calls run_benchmark is counted" },
};

unsigned gaps_of(const struct process *process)
{
	return (process->missed_collections > 0 ? GAP_MISSED_COLLECTIONS : 0) |
	       (process->dropped_events > 0 ? GAP_DROPPED_EVENTS : 0) |
	       (process->capabilities & HIDES_COLLECTIONS ? GAP_HIDDEN_COLLECTIONS : 0) |
	       (process->capabilities & HIDES_WAITS ? GAP_HIDDEN_WAITS : 0) |
	       (process->capabilities & HAS_LOCAL_HEAPS ? GAP_OVERLAPPING_PAUSES | GAP_OTHER_RACTORS
							: 0) |
	       (measured(process_cpu_resolution_ns(process)) ? GAP_COARSE_CPU_TIME : 0);
}

static bool makes_untrue(unsigned gaps, size_t field)
{
	switch (field) {
	case FIELD_TIME_MS:
	case FIELD_TIME_CPU_MS:
	case FIELD_RSS_BYTES:
		return false;
	case FIELD_OBJECTS:
		/* Where each Ractor has a heap, GC.stat counts the objects of one of them. */
		return gaps & (GAP_HIDDEN_COLLECTIONS | GAP_OTHER_RACTORS);
	case FIELD_ALLOCATED_BYTES:
		return gaps & (LOST_COLLECTIONS | GAP_OTHER_RACTORS);
	case FIELD_PAUSE_MS:
	case FIELD_LONGEST_PAUSE_MS:
		return gaps & (LOST_COLLECTIONS | GAP_HIDDEN_WAITS);
	case FIELD_WITHOUT_GC_MS:
		return gaps & (LOST_COLLECTIONS | GAP_HIDDEN_WAITS | GAP_OVERLAPPING_PAUSES);
	case FIELD_PAUSE_CPU_MS:
	case FIELD_LONGEST_PAUSE_CPU_MS:
	case FIELD_WITHOUT_GC_CPU_MS:
		return gaps & (LOST_COLLECTIONS | GAP_COARSE_CPU_TIME);
	default:
		return gaps & LOST_COLLECTIONS;
	}
}

static void withhold_fields(unsigned gaps, double *values, size_t field_end)
{
	for (size_t field = 0; field < field_end; field++)
		if (makes_untrue(gaps, field))
			values[field] = NAN;
}

void gaps_withhold(unsigned gaps, struct run *run)
{
	if (makes_untrue(gaps, FIELD_COLLECTIONS))
		run->collections.count = 0;
	if (makes_untrue(gaps, FIELD_OBJECTS))
		run->pools.count = 0;
	ARRAY_FOR_EACH(iteration, run->iterations)
		withhold_fields(gaps, iteration->values, FIELD_COUNT);
	ARRAY_FOR_EACH(collection, run->collections)
		withhold_fields(gaps, collection->values, COLLECTION_FIELD_END);
}

void gaps_explain(unsigned gaps, const struct run *run, struct results *results)
{
	const char *side = results->sides.items[run->side];

	if (run->is_server && isnan(run->server.request_p99_ms))
		results_remark(&results->notes, "%s for %s: %s.",
			       isnan(run->server.requests) ? "Request times are left out"
							   : "The p99 of requests is left out",
			       side,
			       isnan(run->server.requests)
				       ? "requests can be timed only in plain HTTP/1"
				       : "it needs at least 100 measured requests; raise --bench "
					 "or the load");
	if (gaps & LOST_COLLECTIONS)
		gaps &= LOST_COLLECTIONS | GAP_OTHER_RACTORS | GAP_CHILDREN;
	if (gaps & GAP_HIDDEN_COLLECTIONS)
		gaps &= ~(unsigned)GAP_OTHER_RACTORS;
	for (size_t i = 0; i < ARRAY_SIZE(explanations); i++) {
		if (!(gaps & explanations[i].gap))
			continue;
		/* This gap is the same on every benchmark, so its note names none. */
		bool once = explanations[i].gap == GAP_NO_RUNTIME;

		results_remark(&results->notes, "%s are left out for %s%s%s: %s.",
			       explanations[i].withheld, side, once ? "" : " on ",
			       once ? "" : results->benchmarks.items[run->benchmark],
			       explanations[i].reason);
	}
}
