/* The rules for GHC's runtime. */
#include <inttypes.h>

#include "output/findings/rule.h"
#include "output/report/memory_words.h"

/* Waking and stopping the other threads takes about as long as a collection this short. */
#define TINY_PAUSE_NS NS_PER_MS
#define LEAST_RESIDENCY (16 * MEBIBYTE)

static void low_productivity(struct rule_context *context)
{
	const struct figures *figures = context->figures;
	int64_t cost_ns = figures->paused_within_ns;
	int64_t area_mebibytes =
		measure_max(64, round_mebibytes(4 * figures_size_setting(figures, "-A")));

	if (!rule_is_notable(context, cost_ns) || rule_share(context, cost_ns) < COSTLY_SHARE)
		return;

	struct finding *finding =
		rule_add_finding(context, "low_productivity", cost_ns,
				 "Productivity is low: much of the time goes to collecting.");
	sentence_add(&finding->evidence, "Collections took %s", label_duration(cost_ns).text);
	if (figures->process.account.max_residency_bytes > 0)
		sentence_add(&finding->evidence, ", with up to %s live",
			     label_bytes(figures->process.account.max_residency_bytes).text);
	sentence_add(&finding->evidence, ".");
	sentence_add(&finding->advice, "Link with -rtsopts, and run with +RTS");
	finding_suggest(finding, "-A%" PRId64 "m", area_mebibytes);
	if (figures->kinds[GC_KIND_MAJOR].paused.wall_ns > cost_ns / 2)
		finding_suggest(finding, "-F4");
	sentence_add(&finding->advice,
		     ", which takes %" PRId64
		     " MiB on each capability%s. `pausewatch tune` tries other settings too.",
		     area_mebibytes,
		     finding->settings.count > 1 ? " and up to twice the old generation" : "");
}

/*
 * GHC's summary counts parallel collections. Without it we go by CPU time over wall time, which
 * works only if cores were free.
 */
static bool minors_are_parallel(const struct figures *figures)
{
	const struct gc_sum *minor = &figures->kinds[GC_KIND_MINOR];
	int64_t parallel = figures->process.account.parallel_minors;

	return measured(parallel) ? parallel > minor->collections / 2
				  : minor->paused.cpu_ns / 3 >= minor->paused.wall_ns / 2;
}

static void idle_workers(struct rule_context *context)
{
	const struct gc_sum *minor = &context->figures->kinds[GC_KIND_MINOR];

	if (!rule_is_notable(context, minor->paused.wall_ns) || minor->collections < 100 ||
	    !minors_are_parallel(context->figures) ||
	    minor->paused.wall_ns / minor->collections > TINY_PAUSE_NS)
		return;

	struct finding *finding = rule_add_finding(
		context, "idle_gc_workers", minor->paused.wall_ns,
		"Minor collections run on several threads, but are too short to gain from that.");
	finding->rank += 1;
	finding_count_collections(
		finding, (struct cause_sum){ minor->collections, minor->paused.wall_ns, NULL },
		"minor");
	if (measured(minor->paused.cpu_ns))
		sentence_add(&finding->evidence, ", and %s of CPU time",
			     label_duration(minor->paused.cpu_ns).text);
	sentence_add(&finding->evidence, ".");
	sentence_add(&finding->advice, "Run with +RTS");
	finding_suggest(finding, "-qg1");
	sentence_add(&finding->advice,
		     ", which leaves minor collections to one thread and takes no memory.");
}

static void advise_on_leak(const struct rule_context *, struct finding *finding)
{
	sentence_add(&finding->advice,
		     "Run with +RTS -hT, and `pausewatch heap PROGRAM.hp` shows what grows. If it "
		     "is THUNK, an accumulator needs to be strict.");
}

/* A space leak often collapses at the end, when its thunks are forced, so the peak is judged. */
static void growing_residency(struct rule_context *context)
{
	const struct gauge_history *live = &context->figures->memory.gauges[GAUGE_LIVE_BYTES];
	const struct gauge_point *points = live->lows.items;
	size_t peak = 0;

	while (peak + 1 < live->lows.count && points[peak + 1].value >= points[peak].value)
		peak++;
	/*
	 * GHC runs a major collection each time the old generation doubles. So a leak grows at
	 * least four times over the last three of them, and does so late in the run; data that is
	 * loaded at the start stops growing early.
	 */
	if (rule_has_found(context, ROLE_LEAK) || peak < 3 ||
	    points[peak].value < measure_max(live->highest, LEAST_RESIDENCY) ||
	    points[peak].value / 4 < points[peak - 3].value ||
	    !(rule_share(context, measure_difference(points[peak].time_ns,
						     context->figures->process.start_ns)) >= 0.25))
		return;

	struct finding *finding =
		rule_add_finding(context, "leak", UNMEASURED,
				 "Live data grew at every major collection: a space "
				 "leak, or data that is being built.");
	finding->role = ROLE_LEAK;
	finding->rank = LEAK_RANK;
	sentence_add(&finding->evidence, "During the run, ");
	memory_describe_change(&finding->evidence,
			       (struct gauge_change){ GAUGE_LIVE_BYTES, points[0], points[peak] });
	sentence_add(&finding->evidence, ".");
	advise_on_leak(context, finding);
}

static void advise_on_allocation(const struct rule_context *, struct finding *finding)
{
	sentence_add(&finding->advice,
		     "`pausewatch tune` tries larger allocation areas (+RTS -A).");
}

const struct rule_set ghc_rules = {
	.runtime = "ghc",
	.rules = (void (*const[])(struct rule_context *)){ growing_residency, low_productivity,
							   idle_workers, NULL },
	.advise_on_leak = advise_on_leak,
	.advise_on_allocation = advise_on_allocation,
};
