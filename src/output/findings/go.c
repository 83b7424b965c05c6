/* The rules for Go. Its pauses are short; what a cycle costs is CPU time beside the program. */
#include "output/findings/rule.h"

/* While it marks, Go gives a quarter of the processors to the collector. */
#define WORKER_PARTS 4

static void frequent_cycles(struct rule_context *context)
{
	const struct figures *figures = context->figures;
	int64_t cost_ns = figures->concurrent.total_ns / WORKER_PARTS;

	if (figures->all.collections < 10 || !rule_is_notable(context, cost_ns) ||
	    rule_sum_causes(context, cause_is_explicit).collections > figures->all.collections / 2)
		return;

	/* Goroutines that allocate must help, so the cost can reach all of the marking time. */
	struct finding *finding = rule_add_finding(
		context, "frequent_cycles",
		figures->concurrent.total_ns + measure_max(0, figures->paused_within_ns),
		"The collector is marking for much of the time.");
	sentence_add(&finding->evidence,
		     "%s marked for %s, with a quarter of the processors or more.",
		     label_plural(figures->all.collections, "cycle", "cycles").text,
		     label_duration(figures->concurrent.total_ns).text);
	sentence_add(&finding->advice, "If GOGC is at its default and GOMEMLIMIT is not near, set");
	finding_suggest(finding, "GOGC=400");
	sentence_add(&finding->advice,
		     ". The heap then grows to five times the live data, not two.");
}

static void advise_on_leak(const struct rule_context *, struct finding *finding)
{
	sentence_add(&finding->advice,
		     "Take two heap profiles, and compare them with `go tool pprof -base`.");
}

static void advise_on_explicit(const struct rule_context *, struct finding *finding, const char *)
{
	sentence_add(&finding->advice, "Remove the calls of runtime.GC or debug.FreeOSMemory.");
}

const struct rule_set go_rules = {
	.runtime = "go",
	.rules = (void (*const[])(struct rule_context *)){ frequent_cycles, NULL },
	.advise_on_leak = advise_on_leak,
	.advise_on_explicit = advise_on_explicit,
};
