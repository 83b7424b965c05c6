/* How long the pauses were, in one sentence. */
#include "output/report/sections.h"

/* A length of 0 comes from a log's rounding. */
static struct label pause_length(int64_t ns)
{
	return ns ? label_format("%s ms", label_ms(ns).text) : label_format("logged as 0");
}

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	const struct gc_sum *all = &figures->all;

	if (measured(figures->percentiles.p50_ns))
		section_item(section, "Pauses: p50 %s, p90 %s, p99 %s, max %s.",
			     pause_length(figures->percentiles.p50_ns).text,
			     pause_length(figures->percentiles.p90_ns).text,
			     pause_length(figures->percentiles.p99_ns).text,
			     pause_length(all->max_ns).text);
	else if (all->max_ns > 0)
		section_item(section, "Longest pause: %s.", pause_length(all->max_ns).text);
}

const struct section_builder percentiles_section = { .build = build };
