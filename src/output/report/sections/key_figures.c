/* The tiles at the top of the page. Text gives the same figures in other sections. */
#include <math.h>

#include "output/report/sections.h"

/* For a figure that missed collections or dropped events make too small. */
static struct label bounded(const struct figures *figures, struct label value)
{
	return label_format("%s%s", figures_are_incomplete(figures) ? "≥ " : "", value.text);
}

static void add_time(struct section *section, const struct figures *figures, const char *name,
		     double share, int64_t ns)
{
	/* A share of 0 with pauses comes from a log that rounds them to 0. */
	if (share > 0 || (share == 0 && !figures->all.pauses))
		section_tile(section, name, bounded(figures, label_percent(share)).text, "%s of %s",
			     label_duration(ns).text, label_duration(figures->elapsed_ns).text);
	else if (ns > 0)
		section_tile(section, name, bounded(figures, label_duration(ns)).text,
			     "share of the time unknown");
}

static void add_stopped(struct section *section, const struct figures *figures)
{
	if (figures->safepoints.all.count)
		add_time(section, figures, "Time stopped", figures_stopped_share(figures),
			 figures->stopped.within_ns);
}

static void add_pauses(struct section *section, const struct figures *figures)
{
	const struct gc_sum *all = &figures->all;
	const struct percentiles *percentiles = &figures->percentiles;
	int64_t majors = figures->kinds[GC_KIND_MAJOR].collections;

	if (all->max_ns > 0)
		section_tile(section, "Longest pause",
			     bounded(figures, label_duration(all->max_ns)).text,
			     all->pauses > 0 ? "of %s" : "",
			     label_plural(all->pauses, "pause", "pauses").text);
	if (percentiles->p99_ns > 0)
		section_tile(section, "99th percentile", label_duration(percentiles->p99_ns).text,
			     percentiles->p50_ns > 0 ? "median %s" : "",
			     label_duration(percentiles->p50_ns).text);
	if (measured(all->collections))
		section_tile(section, "Collections",
			     bounded(figures, label_count(all->collections)).text,
			     measured(majors) ? "%s major" : "", label_count(majors).text);
}

static void add_memory(struct section *section, const struct figures *figures)
{
	const struct account *own = &figures->process.account;
	double rate = figures->objects_per_second;

	if (measured(figures->peak_heap_bytes))
		section_tile(section, "Largest heap", label_bytes(figures->peak_heap_bytes).text,
			     rate > 0 ? "%s objects a second" : "",
			     label_count(rate > 0 ? llround(rate) : 0).text);
	if (measured(own->max_residency_bytes))
		section_tile(section, "Maximum residency",
			     label_bytes(own->max_residency_bytes).text,
			     measured(own->allocated_bytes) ? "%s allocated" : "",
			     label_bytes(own->allocated_bytes).text);
}

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	double productivity = account_productivity(&figures->process.account, false);

	if (figures_stops_dominate(figures))
		add_stopped(section, figures);
	add_time(section, figures, "Time paused", figures_share(figures),
		 figures->paused_within_ns);
	if (!figures_stops_dominate(figures))
		add_stopped(section, figures);
	add_pauses(section, figures);
	add_memory(section, figures);
	if (!isnan(productivity))
		section_tile(section, "Productivity", label_percent(productivity).text,
			     "of CPU time");
	if (figures->stalls.count)
		section_tile(section, "Allocation stalls",
			     label_duration(figures->stalls.total_ns).text, "%s",
			     label_plural(figures->stalls.count, "stall", "stalls").text);
	if (figures->concurrent.count)
		section_tile(section, "Concurrent GC",
			     label_duration(figures->concurrent.total_ns).text,
			     "beside the program");
}

const struct section_builder key_figures_section = { .build = build };
