/* The rules that hold for every runtime. */
#include <math.h>

#include "analysis/memory/trend.h"
#include "output/findings/rule.h"
#include "output/report/memory_words.h"
#include "runtimes/runtime.h"

/* A user would notice a pause this long, and it may cause a timeout. */
#define LONG_PAUSE_NS (200 * NS_PER_MS)

static void advise_on_leak(const struct rule_context *context, struct finding *finding)
{
	const struct rule_set *set = rule_set_of(&context->figures->process);

	if (set->advise_on_leak)
		set->advise_on_leak(context, finding);
	else
		sentence_add(&finding->advice, "Compare two heap snapshots to see what grows.");
}

/* Healthy Rails applications do this in their first minute, while they load code and fill caches.
 */
static bool is_slight_and_brief(struct gauge_change change)
{
	return change.to.value < change.from.value + change.from.value / 10 &&
	       change.to.time_ns - change.from.time_ns < 60 * NS_PER_S;
}

static struct finding *add_growth(struct rule_context *context, const char *title)
{
	struct finding *finding =
		rule_add_finding(context, "memory_growing", UNMEASURED, "%s", title);

	finding->severity = SEVERITY_INFO;
	sentence_add(&finding->evidence, "During the run, ");
	memory_describe_change(&finding->evidence, context->figures->trend.change);
	sentence_add(&finding->evidence, ".");
	return finding;
}

static void leak(struct rule_context *context)
{
	const struct figures *figures = context->figures;
	struct memory_trend trend = figures->trend;
	bool certain = trend.kind == TREND_LEAK;

	if (certain && is_slight_and_brief(trend.change)) {
		struct finding *slight = add_growth(
			context, "Live data grew a little, which is usual while caches fill.");

		sentence_add(&slight->advice, "To rule out a slow leak, record for a few minutes.");
		return;
	}
	if (!certain && !memory_heap_keeps_filling(&figures->memory, &trend.change))
		return;

	struct finding *finding = rule_add_finding(
		context, "leak", UNMEASURED, "%s",
		certain ? "Live data keeps growing: a leak, or a cache that is still filling."
			: "The heap keeps filling, which may be a leak.");
	finding->severity = certain ? SEVERITY_HIGH : SEVERITY_MEDIUM;
	finding->role = ROLE_LEAK;
	finding->rank = LEAK_RANK;
	sentence_add(&finding->evidence, "During the run, ");
	memory_describe_change(&finding->evidence, trend.change);
	sentence_add(&finding->evidence,
		     certain ? "."
			     : ". Data that is still being loaded looks the same, and so does "
			       "garbage that waits for a major collection.");
	advise_on_leak(context, finding);
}

/* Without this, a process that grows for a reason that we cannot see would be called healthy. */
static void memory_growing(struct rule_context *context)
{
	struct memory_trend trend = context->figures->trend;

	if (trend.kind != TREND_GROWING || rule_has_found(context, ROLE_LEAK))
		return;

	struct finding *finding = add_growth(
		context,
		trend.change.gauge == GAUGE_HEAP
			? "The heap is still growing, which is usual while a program warms up."
			: "Memory is still growing, for an unknown reason.");
	if (trend.majors < TREND_LEAST_MAJORS)
		sentence_add(&finding->advice,
			     "To rule out a leak, record until three %s "
			     "collections have run after the warm-up.",
			     memory_revealing_kind(context->figures));
	else
		sentence_add(&finding->advice, "The major collections show no leak in the heap. "
					       "Record for longer to see whether it levels off.");
}

static void explicit_gc(struct rule_context *context)
{
	const struct process *process = &context->figures->process;
	struct cause_sum sum = rule_sum_causes(context, cause_is_explicit);

	/* One or two are usually deliberate, such as before a fork. */
	if (sum.collections < 3 || !rule_is_notable(context, sum.paused_ns))
		return;

	struct finding *finding =
		rule_add_finding(context, "explicit_gc", sum.paused_ns,
				 "Collections are forced, whether or not the heap needs them.");
	finding_count_collections(finding, sum, "forced");
	sentence_add(&finding->evidence, "; the main cause: %s.",
		     cause_explain(process, sum.worst).words);
	if (rule_set_of(process)->advise_on_explicit)
		rule_set_of(process)->advise_on_explicit(context, finding, sum.worst);
	else
		sentence_add(&finding->advice, "Remove the calls that force them.");
}

/* A pause keeps at least one thread busy, so with half its time in CPU or less, it was waiting. */
static void cpu_starved(struct rule_context *context)
{
	const struct gc_sum *all = &context->figures->all;
	int64_t waited_ns = measure_difference(all->paused.wall_ns, all->paused.cpu_ns);
	int64_t step_ns = measure_max(process_cpu_resolution_ns(&context->figures->process),
				      all->resolution_ns);

	/* A log that rounds CPU time shows 0 for every pause that is shorter than its step. */
	if (!rule_is_notable(context, waited_ns) || waited_ns < all->paused.cpu_ns ||
	    all->pauses <= 0 || waited_ns / all->pauses < step_ns)
		return;

	struct finding *finding =
		rule_add_finding(context, "cpu_starved", waited_ns,
				 "The collector spends most of its pauses waiting, not working.");
	finding->role = ROLE_OUTSIDE;
	sentence_add(&finding->evidence, "Pauses lasted %s, but used only %s of CPU time.",
		     label_duration(all->paused.wall_ns).text,
		     label_duration(all->paused.cpu_ns).text);
	sentence_add(&finding->advice,
		     "Look for a container's CPU limit (nr_throttled in its cpu.stat), other busy "
		     "processes, or swapping. No GC setting fixes this.");
}

static void allocation_rate(struct rule_context *context)
{
	const struct figures *figures = context->figures;
	const struct rule_set *set = rule_set_of(&figures->process);

	if (!rule_is_notable(context, figures->paused_within_ns))
		return;

	struct finding *finding =
		rule_add_finding(context, "allocation_rate", figures->paused_within_ns,
				 "The program allocates enough to keep the collector busy.");
	if (measured(figures->all.collections))
		finding_count_collections(finding,
					  (struct cause_sum){ figures->all.collections,
							      figures->paused_within_ns, NULL },
					  "");
	else
		sentence_add(&finding->evidence, "Collections took %s",
			     label_duration(figures->paused_within_ns).text);
	if (isfinite(figures->objects_per_second))
		sentence_add(&finding->evidence, ", at %s objects a second",
			     label_count(llround(figures->objects_per_second)).text);
	sentence_add(&finding->evidence, ".");
	if (set->advise_on_allocation)
		set->advise_on_allocation(context, finding);
	else
		sentence_add(&finding->advice, "Allocate less, or give it a larger heap.");
}

static void long_pauses(struct rule_context *context)
{
	const struct figures *figures = context->figures;

	if (figures->all.max_ns < LONG_PAUSE_NS)
		return;

	struct finding *finding =
		rule_add_finding(context, "long_pauses", UNMEASURED,
				 "Some pauses are long enough for users to notice.");
	sentence_add(&finding->evidence, "The longest took %s.",
		     label_duration(figures->all.max_ns).text);
	sentence_add(&finding->advice,
		     "`pausewatch report --details` lists them, with their causes.");
}

void (*const shared_rules[])(struct rule_context *) = { leak, explicit_gc, cpu_starved, NULL };
void (*const fallback_rules[])(struct rule_context *) = { allocation_rate, long_pauses,
							  memory_growing, NULL };
