/* GHC's own summary: residency, and its split of the time. The JSON is in account.c. */
#include <math.h>

#include "output/report/sections.h"

static void add_residency(struct section *section, const struct account *own)
{
	CLEANUP_FREE char *line = NULL;

	if (measured(own->allocated_bytes))
		section_item(section, "Allocation: %s.", label_bytes(own->allocated_bytes).text);
	if (!measured(own->max_residency_bytes))
		return;
	sentence_add(&line, "Residency: at most %s", label_bytes(own->max_residency_bytes).text);
	if (measured(own->mean_residency_bytes))
		sentence_add(&line, ", on average %s", label_bytes(own->mean_residency_bytes).text);
	if (measured(own->residency_samples))
		sentence_add(&line, ", in %s",
			     label_plural(own->residency_samples, "sample", "samples").text);
	if (measured(own->memory_bytes))
		sentence_add(&line, "; %s of memory in use", label_bytes(own->memory_bytes).text);
	section_item(section, "%s.", line);
}

static void add_time_row(struct table *table, const char *name, struct cost cost,
			 int64_t resolution_ns)
{
	if (!measured(cost.wall_ns) && !measured(cost.cpu_ns))
		return;
	table_text(table, name);
	table_label(table, label_rounded_ms(cost.cpu_ns, resolution_ns));
	table_label(table, label_rounded_ms(cost.wall_ns, resolution_ns));
}

static void add_time_split(struct section *section, const struct figures *total)
{
	const struct account *own = &total->process.account;

	if (!measured(own->mutator.cpu_ns) && !measured(own->mutator.wall_ns))
		return;

	struct table table = table_with("lrr", "Runtime's own|CPU ms|wall ms");
	add_time_row(&table, "INIT", own->init, own->time_resolution_ns);
	add_time_row(&table, "MUT", own->mutator, own->time_resolution_ns);
	add_time_row(&table, "GC", total->all.paused, own->time_resolution_ns);
	add_time_row(&table, "concurrent GC", own->concurrent, own->time_resolution_ns);
	add_time_row(&table, "total", own->total, own->time_resolution_ns);
	if (!isnan(account_productivity(own, false)) || !isnan(account_productivity(own, true))) {
		table_text(&table, "productivity");
		table_label(&table, label_percent(account_productivity(own, false)));
		table_label(&table, label_percent(account_productivity(own, true)));
	}
	section_table(section, &table);
}

static void build(struct section *section, const struct report_view *view)
{
	add_residency(section, &view->figures->process.account);
	add_time_split(section, view->figures);
}

const struct section_builder ghc_account_section = { .build = build };
