/* The rules for V8. */
#include <inttypes.h>

#include "output/findings/rule.h"

static void heap_too_small(struct rule_context *context)
{
	const struct gc_sum *kinds = context->figures->kinds;
	struct cause_sum sum = { kinds[GC_KIND_MAJOR].collections,
				 kinds[GC_KIND_MAJOR].paused.wall_ns, NULL };
	int64_t heap_bytes = context->figures->peak_heap_bytes;

	/* With room to spare, V8 lets the old generation grow for many scavenges. */
	if (sum.collections < 5 || sum.collections < kinds[GC_KIND_MINOR].collections / 2 ||
	    !rule_is_notable(context, sum.paused_ns) ||
	    sum.paused_ns < context->figures->all.paused.wall_ns / 3 || heap_bytes <= 0 ||
	    heap_bytes > MEASURE_MAX / 16)
		return;

	struct finding *finding = rule_add_finding(
		context, "heap_too_small", sum.paused_ns,
		"Full collections run one after another, as when the heap nears its limit.");
	finding_count_collections(finding, sum, "full");
	sentence_add(&finding->evidence, ", beside %s, with a heap of up to %s.",
		     label_plural(kinds[GC_KIND_MINOR].collections, "scavenge", "scavenges").text,
		     label_bytes(heap_bytes).text);
	sentence_add(&finding->advice, "Run with");
	finding_suggest(finding, "--max-old-space-size=%" PRId64, round_mebibytes(3 * heap_bytes));
	sentence_add(&finding->advice, ", which allows three times the memory.");
}

static void advise_on_leak(const struct rule_context *, struct finding *finding)
{
	sentence_add(&finding->advice, "Take two snapshots with --heapsnapshot-signal, and compare "
				       "them in Chrome's DevTools.");
}

static void advise_on_allocation(const struct rule_context *, struct finding *finding)
{
	sentence_add(&finding->advice, "Run with");
	finding_suggest(finding, "--min-semi-space-size=64");
	finding_suggest(finding, "--max-semi-space-size=64");
	sentence_add(&finding->advice, ", for a young generation of up to 192 MiB.");
}

const struct rule_set v8_rules = {
	.runtime = "v8",
	.rules = (void (*const[])(struct rule_context *)){ heap_too_small, NULL },
	.advise_on_leak = advise_on_leak,
	.advise_on_allocation = advise_on_allocation,
};
