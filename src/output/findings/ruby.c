/* The rules for CRuby. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/memory/trend.h"
#include "base/text.h"
#include "output/findings/rule.h"
#include "output/report/memory_words.h"
#include "runtimes/setting.h"

#define SMALLEST_SLOT_BYTES 40
#define LAST_POOL 4
/* A major that adds less than this to a request would not be noticed. */
#define NOTICEABLE_NS (20 * NS_PER_MS)

static const struct gc_setting *find(const struct figures *figures, const char *name)
{
	return runtime_find_setting(runtime_of(&figures->process), figures->process.version, name);
}

/* The value in force, or else the default. 0 if this version has no such setting. */
static double value_of(const struct figures *figures, const char *name)
{
	const struct gc_setting *setting = find(figures, name);

	if (!setting)
		return 0;

	double given = setting_parse(setting, figures_setting(figures, name) ?: "");
	return !isnan(given) && setting_accepts(setting, given) ? given : setting->default_value;
}

static bool is_malloc(const struct rule_context *, const struct cause_figures *cause)
{
	return text_ends_with(cause->cause, "malloc");
}

static void malloc_pressure(struct rule_context *context)
{
	const struct figures *figures = context->figures;
	struct cause_sum sum = rule_sum_causes(context, is_malloc);
	double young = 4 * value_of(figures, "RUBY_GC_MALLOC_LIMIT_MAX");
	double old = 2 * value_of(figures, "RUBY_GC_OLDMALLOC_LIMIT_MAX");

	if (!rule_is_notable(context, sum.paused_ns) ||
	    sum.paused_ns < figures->all.paused.wall_ns / 4)
		return;

	struct finding *finding =
		rule_add_finding(context, "malloc_pressure", sum.paused_ns,
				 "Large strings, arrays or C buffers trigger collections.");
	/*
	 * These minor collections also promote objects and so cause majors: list this cause first.
	 */
	if (2 * sum.collections > figures->all.collections)
		finding->rank += 1;
	finding_count_collections(finding, sum, "");
	sentence_add(&finding->evidence, " because malloc passed its limit.");
	finding_point_to_code(context, finding, WEIGHT_TYPE_BYTES);
	sentence_add(&finding->advice, " Or set");
	finding_suggest(finding, "RUBY_GC_MALLOC_LIMIT=%.0f", young);
	finding_suggest(finding, "RUBY_GC_MALLOC_LIMIT_MAX=%.0f", young);
	finding_suggest(finding, "RUBY_GC_OLDMALLOC_LIMIT=%.0f", fmax(old, young));
	finding_suggest(finding, "RUBY_GC_OLDMALLOC_LIMIT_MAX=%.0f", fmax(old, young));
	sentence_add(&finding->advice, ", for up to %s more memory.",
		     label_bytes((int64_t)fmin(fmax(old, young), 1e18)).text);
}

/* Since Ruby 3.3 each size of slot has its own pool. We know only the mean size. */
static void set_initial_heap(struct finding *finding, const struct figures *figures, int64_t bytes)
{
	int64_t slots = figures->last_heap_slots;
	int pool = 0;

	while (pool < LAST_POOL && bytes / slots >= (SMALLEST_SLOT_BYTES * 3 / 2) << pool)
		pool++;
	slots += measure_max(1000, slots / 10) - (slots + measure_max(1000, slots / 10)) % 1000;
	if (find(figures, "RUBY_GC_HEAP_INIT_SLOTS"))
		finding_suggest(finding, "RUBY_GC_HEAP_INIT_SLOTS=%" PRId64, slots);
	else if (find(figures, "RUBY_GC_HEAP_0_INIT_SLOTS"))
		finding_suggest(finding, "RUBY_GC_HEAP_%d_INIT_SLOTS=%" PRId64, pool, slots);
	else
		finding_suggest(finding, "RUBY_GC_HEAP_INIT_BYTES=%" PRId64,
				round_mebibytes(bytes) * MEBIBYTE);
}

static bool is_for_lack_of_slots(const struct rule_context *context,
				 const struct cause_figures *cause)
{
	return !is_malloc(context, cause) && !cause_is_explicit(context, cause);
}

/* Ruby grows its heap only after a collection has freed too little, a step at a time. */
static void heap_still_growing(struct rule_context *context)
{
	const struct figures *figures = context->figures;
	struct cause_sum sum = rule_sum_causes(context, is_for_lack_of_slots);
	int64_t early = memory_early(&figures->memory, GAUGE_HEAP),
		last = memory_last(&figures->memory, GAUGE_HEAP);

	/* One step of growth is a factor of up to 1.8. */
	if (!rule_is_notable(context, sum.paused_ns) || !measured(early) || last / 3 < early / 2 ||
	    figures->last_heap_slots <= 0)
		return;

	struct finding *finding =
		rule_add_finding(context, "heap_still_growing", sum.paused_ns,
				 "The heap is still growing, and Ruby collects before each step.");
	finding->rank += NOTABLE_SHARE;
	finding_count_collections(finding, sum, "");
	sentence_add(&finding->evidence, ", while the heap grew from %s to %s.",
		     label_bytes(memory_first(&figures->memory, GAUGE_HEAP)).text,
		     label_bytes(last).text);
	sentence_add(&finding->advice, "Start it at that size with");
	set_initial_heap(finding, figures, last);
	sentence_add(&finding->advice, ", which takes the memory sooner. `pausewatch tune` tests "
				       "this and other settings.");
}

static bool is_major_by_objects(const struct rule_context *context,
				const struct cause_figures *cause)
{
	return cause->kind == GC_KIND_MAJOR && is_for_lack_of_slots(context, cause);
}

static void advise_on_majors(struct finding *finding, const struct figures *figures,
			     const char *cause)
{
	const char *ratio = "RUBY_GC_HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO";
	const char *factor = "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR";

	if (!text_equal(cause, "oldgen") && !text_equal(cause, "shady") &&
	    value_of(figures, "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO") >= 0.4) {
		sentence_add(&finding->advice,
			     "The heap is already set to keep many slots free, so reduce the "
			     "number of objects that survive collections.");
		return;
	}
	sentence_add(&finding->advice, "Set");
	if (text_equal(cause, "shady") && find(figures, ratio))
		finding_suggest(finding, "%s=%g", ratio, 5 * value_of(figures, ratio));
	else if (text_equal(cause, "oldgen") || text_equal(cause, "shady"))
		finding_suggest(finding, "%s=%g", factor, 2 * value_of(figures, factor));
	/*
	 * Rarer majors leave more garbage. Without more free slots, that itself would cause majors.
	 */
	if (value_of(figures, "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO") < 0.4) {
		finding_suggest(finding, "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO=0.4");
		finding_suggest(finding, "RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO=0.6");
	}
	sentence_add(&finding->advice,
		     ". The heap, now %s, may double; `pausewatch tune` measures that.",
		     label_bytes(figures->peak_heap_bytes).text);
}

static void frequent_majors(struct rule_context *context)
{
	const struct figures *figures = context->figures;
	struct cause_sum sum = rule_sum_causes(context, is_major_by_objects);

	/* A healthy heap has one major to dozens of minors, and spends less on them. */
	if (sum.collections < 3 || !rule_is_notable(context, sum.paused_ns) ||
	    sum.paused_ns < figures->all.paused.wall_ns / 3)
		return;

	struct finding *finding =
		rule_add_finding(context, "frequent_majors", sum.paused_ns,
				 "Major collections, which mark the whole heap, run often.");
	finding_count_collections(finding, sum, "major");
	sentence_add(
		&finding->evidence, ", beside %s; the main reason: %s.",
		label_plural(figures->kinds[GC_KIND_MINOR].collections, "minor one", "minor ones")
			.text,
		cause_explain(&figures->process, sum.worst).words);
	advise_on_majors(finding, figures, sum.worst);
}

static void majors_in_requests(struct rule_context *context)
{
	const struct request_report *requests = summary_requests(context->summary);

	if (!requests || requests->inside.majors < 2 ||
	    requests->inside.major_ns / requests->inside.majors < NOTICEABLE_NS ||
	    requests->tail_with_major <= 0 || 2 * requests->tail_with_major < requests->tail_count)
		return;
	/* A request that is slow for another reason is more likely to meet a major, too. */
	if (requests->all.p99_without_gc_ns > requests->all.p99_ns / 5 * 4)
		return;

	struct finding *finding = rule_add_finding(
		context, "majors_in_requests", UNMEASURED,
		"The slowest requests are the ones that a major collection pauses.");
	finding->rank = rule_share(context, requests->inside.major_ns);
	finding->rank = isnan(finding->rank) ? 0 : finding->rank;
	finding_count_collections(
		finding,
		(struct cause_sum){ requests->inside.majors, requests->inside.major_ns, NULL },
		"major");
	sentence_add(&finding->evidence,
		     " inside requests, and paused %s. Without any pause, p99 would be %s, not %s.",
		     label_slowest(requests->tail_with_major, requests->tail_count).text,
		     label_duration(requests->all.p99_without_gc_ns).text,
		     label_duration(requests->all.p99_ns).text);
	sentence_add(
		&finding->advice, "%s",
		strverscmp(context->figures->process.version ?: "", "3.4") >= 0
			? "Call GC.config(rgengc_allow_full_mark: false), and between requests "
			  "GC.start if GC.latest_gc_info(:need_major_by). The heap grows until "
			  "then."
			: "`pausewatch tune --goal p99 --load COMMAND` tries settings that make "
			  "majors rarer. From Ruby 3.4, they can be run between requests.");
}

static void fragmentation(struct rule_context *context)
{
	struct memory_trend trend = context->figures->trend;

	if (trend.kind != TREND_FRAGMENTATION)
		return;

	struct finding *finding = rule_add_finding(
		context, "fragmentation", UNMEASURED,
		"Memory grows because malloc cannot reuse or return what was freed.");
	finding->rank = 1;
	sentence_add(&finding->evidence, "During the run, ");
	memory_describe_change(&finding->evidence, trend.change);
	sentence_add(&finding->evidence, ", so fixing it would free at most that much.");
	sentence_add(&finding->advice, "Install jemalloc and set");
	finding_suggest(finding, "LD_PRELOAD=libjemalloc.so.2");
	if (!figures_setting(context->figures, "MALLOC_ARENA_MAX"))
		sentence_add(&finding->advice, ", or with many threads try MALLOC_ARENA_MAX=2");
	sentence_add(&finding->advice, ". `pausewatch tune` measures what each costs in time.");
}

/*
 * Without -w, Ruby silently ignores an unknown variable or an invalid value. NULL if it is valid.
 */
static const char *why_ignored(const struct figures *figures, const char *assignment)
{
	CLEANUP_FREE char *name = must(strndup(assignment, strcspn(assignment, "=")));
	const struct gc_setting *setting = find(figures, name);
	const char *text = figures_setting(figures, name) ?: "";

	/* RUBY_GC_LIBRARY chooses a modular collector, and is no setting of the default one. */
	if (!text_starts_with(name, "RUBY_GC_") || text_equal(name, "RUBY_GC_LIBRARY") || !*text)
		return NULL;
	if (!setting)
		return "this version does not read it";

	double value = setting_parse(setting, text);
	/* The valid range of each FREE_SLOTS ratio depends on the others, so it is not checked. */
	if (isnan(value) || (value != setting->default_value && !setting_accepts(setting, value) &&
			     !strstr(name, "FREE_SLOTS_")))
		return "Ruby does not accept that value";
	return NULL;
}

static void ignored_setting(struct rule_context *context)
{
	const struct figures *figures = context->figures;
	struct finding *finding = NULL;

	ARRAY_FOR_EACH(setting, figures->settings) {
		const char *why = why_ignored(figures, *setting);

		if (!why)
			continue;
		finding = finding
				  ?: rule_add_finding(
					     context, "ignored_setting", UNMEASURED,
					     "Ruby %s ignores a GC setting that it was given.",
					     figures->process.version ?: "");
		sentence_add(&finding->evidence, "%s%s: %s.", finding->evidence ? " " : "",
			     *setting, why);
	}
	if (!finding)
		return;
	sentence_add(&finding->advice,
		     "Correct or remove it; `ruby -w -e 1` prints each setting that is accepted.");
	if (figures_setting(figures, "RUBY_GC_HEAP_INIT_SLOTS") &&
	    !find(figures, "RUBY_GC_HEAP_INIT_SLOTS"))
		sentence_add(&finding->advice, " This version has %s instead.",
			     find(figures, "RUBY_GC_HEAP_0_INIT_SLOTS")
				     ? "RUBY_GC_HEAP_0_INIT_SLOTS to RUBY_GC_HEAP_4_INIT_SLOTS"
				     : "RUBY_GC_HEAP_INIT_BYTES");
}

static void advise_on_leak(const struct rule_context *context, struct finding *finding)
{
	sentence_add(&finding->advice,
		     "`pausewatch heap -p PID --after 60s` shows what holds it. ");
	finding_point_to_code(context, finding, WEIGHT_TYPE_RETAINED);
}

static void advise_on_calls(const struct rule_context *context, struct finding *finding)
{
	sentence_add(&finding->advice,
		     "Remove the calls, unless they run between requests on purpose. ");
	finding_point_to_code(context, finding, WEIGHT_TYPE_GC);
}

static void advise_on_explicit(const struct rule_context *context, struct finding *finding,
			       const char *cause)
{
	if (text_equal(cause, "nofile"))
		sentence_add(&finding->advice,
			     "Close files and sockets after use, or raise `ulimit -n`.");
	else if (text_equal(cause, "stress"))
		sentence_add(&finding->advice, "Turn GC.stress off.");
	else if (text_equal(cause, "ractor_end") || text_equal(cause, "joined"))
		sentence_add(&finding->advice, "Keep a pool of Ractors, and start fewer new ones.");
	else if (text_equal(cause, "shared"))
		sentence_add(&finding->advice, "Make fewer objects shareable, and take the value "
					       "of each Ractor that ends.");
	else
		advise_on_calls(context, finding);
}

static void advise_on_allocation(const struct rule_context *context, struct finding *finding)
{
	finding_point_to_code(context, finding, WEIGHT_TYPE_OBJECTS);
	sentence_add(&finding->advice,
		     " `pausewatch tune` looks for settings that trade memory for time.");
}

const struct rule_set ruby_rules = {
	.runtime = "ruby",
	.rules = (void (*const[])(struct rule_context *)){ malloc_pressure, heap_still_growing,
							   frequent_majors, fragmentation,
							   ignored_setting, NULL },
	.rule_for_total = majors_in_requests,
	.advise_on_leak = advise_on_leak,
	.advise_on_explicit = advise_on_explicit,
	.advise_on_allocation = advise_on_allocation,
};
