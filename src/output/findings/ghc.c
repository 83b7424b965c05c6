/* The rules for GHC's runtime. */
#include "output/findings/rule.h"
#include "output/report/memory_words.h"

/* Waking and stopping the other threads takes about as long as a collection this short. */
#define TINY_PAUSE_NS NS_PER_MS
#define LEAST_RESIDENCY (16 * MEBIBYTE)

static void low_productivity(struct inquiry *inquiry)
{
	const struct figures *figures = inquiry->figures;
	int64_t cost_ns = figures->paused_within_ns;

	if (!inquiry_is_notable(inquiry, cost_ns) || inquiry_share(inquiry, cost_ns) < COSTLY_SHARE)
		return;

	struct finding *finding =
		inquiry_add(inquiry, "low_productivity", cost_ns,
			    "Productivity is low: much of the time goes to collecting.");
	sentence_add(&finding->evidence, "Collections took %s", label_duration(cost_ns).text);
	if (figures->process.account.max_residency_bytes > 0)
		sentence_add(&finding->evidence, ", with up to %s live",
			     label_bytes(figures->process.account.max_residency_bytes).text);
	sentence_add(&finding->evidence, ".");
	sentence_add(&finding->advice, "Link with -rtsopts, and run with +RTS");
	finding_set(finding, "-A64m");
	if (figures->kinds[GC_KIND_MAJOR].paused.wall_ns > cost_ns / 2)
		finding_set(finding, "-F4");
	sentence_add(&finding->advice,
		     ", for 64 MiB more on each capability%s. `pausewatch tune` tries more.",
		     finding->settings.count > 1 ? " and up to twice the old generation" : "");
}

/* GHC's summary counts them. Without it only CPU time tells, and only if the cores were free. */
static bool minors_are_parallel(const struct figures *figures)
{
	const struct gc_sum *minor = &figures->kinds[GC_KIND_MINOR];
	int64_t parallel = figures->process.account.parallel_minors;

	return measured(parallel) ? parallel > minor->collections / 2
				  : minor->paused.cpu_ns / 3 >= minor->paused.wall_ns / 2;
}

static void idle_workers(struct inquiry *inquiry)
{
	const struct gc_sum *minor = &inquiry->figures->kinds[GC_KIND_MINOR];

	if (!inquiry_is_notable(inquiry, minor->paused.wall_ns) || minor->collections < 100 ||
	    !minors_are_parallel(inquiry->figures) ||
	    minor->paused.wall_ns / minor->collections > TINY_PAUSE_NS)
		return;

	struct finding *finding =
		inquiry_add(inquiry, "idle_gc_workers", minor->paused.wall_ns,
			    "Several threads join the minor collections, and have little to do.");
	finding->rank += 1;
	finding_tell_collections(
		finding, (struct cause_sum){ minor->collections, minor->paused.wall_ns, NULL },
		"minor");
	if (measured(minor->paused.cpu_ns))
		sentence_add(&finding->evidence, ", and %s of CPU time",
			     label_duration(minor->paused.cpu_ns).text);
	sentence_add(&finding->evidence, ".");
	sentence_add(&finding->advice, "Run with +RTS");
	finding_set(finding, "-qg1");
	sentence_add(&finding->advice,
		     ", which leaves minor collections to one thread and takes no memory.");
}

static void advise_on_leak(struct finding *finding, const struct figures *)
{
	sentence_add(&finding->advice,
		     "Run with +RTS -hT, and `pausewatch heap PROGRAM.hp` shows what grows. If it "
		     "is THUNK, an accumulator needs to be strict.");
}

/* A space leak often collapses at the end, when its thunks are forced, so the peak is judged. */
static void growing_residency(struct inquiry *inquiry)
{
	const struct gauge_history *live = &inquiry->figures->memory.gauges[GAUGE_LIVE_BYTES];
	const struct gauge_point *points = live->lows.items;
	size_t peak = 0;

	while (peak + 1 < live->lows.count && points[peak + 1].value >= points[peak].value)
		peak++;
	/* Each major comes when the heap has doubled. Data that only gets loaded stops that early.
	 */
	if (inquiry_has(inquiry, ROLE_LEAK) || peak < 3 ||
	    points[peak].value < measure_max(live->highest, LEAST_RESIDENCY) ||
	    points[peak].value / 4 < points[peak - 3].value ||
	    !(inquiry_share(inquiry, measure_difference(points[peak].time_ns,
							inquiry->figures->process.start_ns)) >=
	      0.25))
		return;

	struct finding *finding = inquiry_add(inquiry, "leak", UNMEASURED,
					      "Live data grew at every major collection: a space "
					      "leak, or data that is being built.");
	finding->role = ROLE_LEAK;
	finding->rank = LEAK_RANK;
	sentence_add(&finding->evidence, "Over this time ");
	memory_tell_change(&finding->evidence,
			   (struct gauge_change){ GAUGE_LIVE_BYTES, points[0], points[peak] });
	sentence_add(&finding->evidence, ".");
	advise_on_leak(finding, inquiry->figures);
}

static void advise_on_allocation(struct finding *finding, const struct figures *)
{
	sentence_add(&finding->advice,
		     "`pausewatch tune` tries larger allocation areas (+RTS -A).");
}

const struct rule_set ghc_rules = {
	.runtime = "ghc",
	.rules = (void (*const[])(struct inquiry *)){ growing_residency, low_productivity,
						      idle_workers, NULL },
	.advise_on_leak = advise_on_leak,
	.advise_on_allocation = advise_on_allocation,
};
