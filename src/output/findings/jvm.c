/* The rules for HotSpot. */
#include <inttypes.h>
#include <string.h>

#include "analysis/memory/trend.h"
#include "base/text.h"
#include "output/findings/rule.h"

/* G1 lets garbage wait in the old generation, so a half-full heap is tight only if it ran out. */
#define TIGHT_PERCENT 70
#define TIGHT_PERCENT_IF_RAN_OUT 50
#define TIGHT_SHARE 0.05
/* A thread normally reaches a safepoint in microseconds, or one time slice if it is preempted. */
#define SLOW_SAFEPOINT_NS (50 * NS_PER_MS)

static void advise_larger_heap(struct finding *finding, const struct figures *figures, int factor)
{
	/* ZGC logs no capacity. But if it stalls the heap is full, so its highest use is close. */
	int64_t bytes = measure_max(figures->peak_heap_bytes,
				    figures->memory.gauges[GAUGE_USED_AFTER].highest);

	if (bytes <= 0 || bytes > MEASURE_MAX / 16) {
		sentence_add(&finding->advice, "Raise the heap size with -Xmx.");
		return;
	}
	sentence_add(&finding->advice, "Raise the heap size with");
	finding_suggest(finding, "-Xms%" PRId64 "m", round_mebibytes(factor * bytes));
	finding_suggest(finding, "-Xmx%" PRId64 "m", round_mebibytes(factor * bytes));
	sentence_add(&finding->advice, ", which is about %s more memory.",
		     label_bytes(round_mebibytes(factor * bytes) * MEBIBYTE - bytes).text);
}

/* The causes for which a collector stops to collect the whole heap, because it has no room. */
static bool is_full_for_room(const struct rule_context *, const struct cause_figures *cause)
{
	return cause->kind == GC_KIND_MAJOR &&
	       (text_starts_with(cause->cause, "Allocation Failure") ||
		text_starts_with(cause->cause, "Ergonomics") ||
		text_starts_with(cause->cause, "G1 Compaction Pause") ||
		text_starts_with(cause->cause, "G1 Evacuation Pause"));
}

static bool is_evacuation_failure(const struct rule_context *, const struct cause_figures *cause)
{
	return strstr(cause->cause, "Evacuation Failure") || strstr(cause->cause, "To-space");
}

static void heap_too_small(struct rule_context *context)
{
	const struct figures *figures = context->figures;
	struct cause_sum full = rule_sum_causes(context, is_full_for_room);
	int64_t stays = memory_late(&figures->memory, GAUGE_USED_AFTER);
	int64_t cost_ns =
		figures->paused_within_ns - rule_sum_causes(context, cause_is_explicit).paused_ns;
	bool ran_out =
		full.collections || rule_sum_causes(context, is_evacuation_failure).collections;
	bool has_sizes = measured(stays) && figures->peak_heap_bytes > 0;
	bool stays_full = has_sizes &&
			  stays >= figures->peak_heap_bytes / 100 *
					   (ran_out ? TIGHT_PERCENT_IF_RAN_OUT : TIGHT_PERCENT) &&
			  figures->kinds[GC_KIND_MAJOR].collections >= 2;

	if (!rule_is_notable(context, cost_ns) || rule_share(context, cost_ns) < TIGHT_SHARE ||
	    !(stays_full || (full.collections >= 3 && full.paused_ns >= cost_ns / 2)))
		return;

	struct finding *finding =
		rule_add_finding(context, "heap_too_small", cost_ns,
				 "The heap is too small for the data that stays in it.");
	finding->rank += 1;
	sentence_add(&finding->evidence, "Collections took %s", label_duration(cost_ns).text);
	if (full.collections)
		sentence_add(&finding->evidence, ", %s of it in %s",
			     label_duration(full.paused_ns).text,
			     label_plural(full.collections, "full one", "full ones").text);
	if (has_sizes)
		sentence_add(&finding->evidence,
			     ". Late in the run they left at least %s of %s in use",
			     label_bytes(stays).text, label_bytes(figures->peak_heap_bytes).text);
	sentence_add(&finding->evidence, ".");
	advise_larger_heap(finding, figures, 3);
}

static void evacuation_failure(struct rule_context *context)
{
	struct cause_sum sum = rule_sum_causes(context, is_evacuation_failure);

	if (!rule_is_notable(context, sum.paused_ns))
		return;

	struct finding *finding = rule_add_finding(context, "evacuation_failure", sum.paused_ns,
						   "G1 runs out of room to copy live objects to.");
	finding_count_collections(finding, sum, "such");
	sentence_add(&finding->evidence, ".");
	advise_larger_heap(finding, context->figures, 2);
}

static bool is_humongous(const struct rule_context *, const struct cause_figures *cause)
{
	return strstr(cause->cause, "Humongous");
}

static void humongous(struct rule_context *context)
{
	struct cause_sum sum = rule_sum_causes(context, is_humongous);
	int64_t region = 4;

	if (sum.collections < 3 || !rule_is_notable(context, sum.paused_ns) ||
	    sum.paused_ns < context->figures->all.paused.wall_ns / 4)
		return;
	/* Every version takes up to 32 MiB, and G1 needs a few dozen regions to work with. */
	while (region < 32 && region * 2 * 32 * MEBIBYTE <= context->figures->peak_heap_bytes)
		region *= 2;

	struct finding *finding =
		rule_add_finding(context, "humongous", sum.paused_ns,
				 "Objects of over half a G1 region trigger collections.");
	finding_count_collections(finding, sum, "such");
	sentence_add(&finding->evidence, ".");
	finding_point_to_code(context, finding, WEIGHT_TYPE_BYTES);
	if (figures_size_setting(context->figures, "-XX:G1HeapRegionSize=") >= region * MEBIBYTE)
		return;
	sentence_add(&finding->advice, " If the objects are under %" PRId64 " MiB,", region / 2);
	finding_suggest(finding, "-XX:G1HeapRegionSize=%" PRId64 "m", region);
	sentence_add(&finding->advice, " lets G1 treat them as ordinary objects; the heap then "
				       "grows in steps of that size.");
}

static bool is_for_metaspace(const struct rule_context *, const struct cause_figures *cause)
{
	return strstr(cause->cause, "Metadata GC");
}

static void metaspace(struct rule_context *context)
{
	struct cause_sum sum = rule_sum_causes(context, is_for_metaspace);
	int64_t given = figures_size_setting(context->figures, "-XX:MetaspaceSize=");

	if (!rule_is_notable(context, sum.paused_ns))
		return;

	struct finding *finding = rule_add_finding(context, "metaspace", sum.paused_ns,
						   "Loading classes triggers collections.");
	finding_count_collections(finding, sum, "");
	sentence_add(&finding->evidence, " because class metadata passed its threshold.");
	sentence_add(&finding->advice, "Set");
	finding_suggest(finding, "-XX:MetaspaceSize=%" PRId64 "m",
			measure_max(256, round_mebibytes(2 * given)));
	sentence_add(
		&finding->advice,
		", and MaxMetaspaceSize no lower. Unused classes may then take that much memory.");
}

static void slow_safepoint(struct rule_context *context)
{
	const struct safepoint_sum *all = &context->figures->safepoints.all;
	const char *collector = context->figures->process.description ?: "";

	if (!rule_is_notable(context, all->reaching_ns) || all->max_ns < SLOW_SAFEPOINT_NS ||
	    all->reaching_ns < all->total_ns / 3)
		return;

	struct finding *finding = rule_add_finding(
		context, "slow_safepoint", all->reaching_ns,
		"Some thread is slow to reach a safepoint, and all the others wait for it.");
	sentence_add(&finding->evidence, "Reaching %s took %s, of %s stopped.",
		     label_plural(all->count, "safepoint", "safepoints").text,
		     label_duration(all->reaching_ns).text, label_duration(all->total_ns).text);
	sentence_add(&finding->advice,
		     "-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=50 names the thread.");
	/* The other collectors have this on already. */
	if (!strstr(collector, "Parallel") && !strstr(collector, "Serial"))
		return;
	sentence_add(&finding->advice, " If it runs a long counted loop, set");
	finding_suggest(finding, "-XX:+UseCountedLoopSafepoints");
	finding_suggest(finding, "-XX:LoopStripMiningIter=1000");
	sentence_add(&finding->advice, ", which may slow such loops a little.");
}

static void other_safepoints(struct rule_context *context)
{
	const struct safepoint_figures *safepoints = &context->figures->safepoints;
	int64_t cost_ns =
		safepoints->other.total_ns - measure_max(0, safepoints->other.reaching_ns);

	if (!rule_is_notable(context, cost_ns) || !safepoints->operations.count)
		return;

	struct finding *finding =
		rule_add_finding(context, "other_safepoints", cost_ns,
				 "The JVM stops the program for work that is not GC.");
	sentence_add(
		&finding->evidence, "%s took %s; the costliest operation: %s.",
		label_plural(safepoints->other.count, "such safepoint", "such safepoints").text,
		label_duration(cost_ns).text, safepoints->operations.items[0].name ?: "not logged");
	sentence_add(&finding->advice, "Find what asks for it, such as a monitor that takes thread "
				       "dumps. `pausewatch report --details` lists them all.");
}

static bool is_degenerated(const struct rule_context *, const struct cause_figures *cause)
{
	return strstr(cause->cause, "Degenerated");
}

/* ZGC makes the thread that allocates wait. Shenandoah finishes its cycle in a pause instead. */
static void allocation_stall(struct rule_context *context)
{
	const struct span_figures *stalls = &context->figures->stalls;
	struct cause_sum degenerated = rule_sum_causes(context, is_degenerated);
	int64_t cost_ns = measure_max(stalls->total_ns, degenerated.paused_ns);

	if (!rule_is_notable(context, cost_ns))
		return;

	struct finding *finding = rule_add_finding(
		context, "allocation_stall", cost_ns,
		"The program allocates faster than the concurrent collector frees.");
	if (stalls->total_ns >= degenerated.paused_ns)
		sentence_add(&finding->evidence, "Threads waited for memory %s, for %s together",
			     label_plural(stalls->count, "time", "times").text,
			     label_duration(cost_ns).text);
	else
		finding_count_collections(finding, degenerated, "degenerated");
	sentence_add(&finding->evidence, ".");
	advise_larger_heap(finding, context->figures, 3);
}

static void advise_on_leak(const struct rule_context *context, struct finding *finding)
{
	finding_point_to_code(context, finding, WEIGHT_TYPE_RETAINED);
	sentence_add(&finding->advice,
		     " To see what holds it, open `jcmd PID GC.heap_dump FILE` in Eclipse MAT.");
}

static void advise_on_explicit(const struct rule_context *, struct finding *finding,
			       const char *cause)
{
	if (!strstr(cause, "System.gc()")) {
		sentence_add(&finding->advice,
			     "Find the tool that asks for them, and run it less often.");
		return;
	}
	sentence_add(&finding->advice, "Remove the calls, or set");
	finding_suggest(finding, "-XX:+DisableExplicitGC");
	sentence_add(&finding->advice, ". Direct buffers are then freed later, and may run out.");
}

static void advise_on_allocation(const struct rule_context *context, struct finding *finding)
{
	finding_point_to_code(context, finding, WEIGHT_TYPE_BYTES);
	sentence_add(&finding->advice, " A larger young generation makes collections rarer, and "
				       "`pausewatch tune` finds its size.");
}

const struct rule_set jvm_rules = {
	.runtime = "jvm",
	.rules = (void (*const[])(
		struct rule_context *)){ heap_too_small, evacuation_failure, humongous, metaspace,
					 slow_safepoint, other_safepoints, allocation_stall, NULL },
	.advise_on_leak = advise_on_leak,
	.advise_on_explicit = advise_on_explicit,
	.advise_on_allocation = advise_on_allocation,
};
