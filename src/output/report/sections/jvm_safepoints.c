/* A JVM's safepoints, by what they were for. The table leads a report in which they dominate. */
#include "output/report/sections.h"

#define OPERATIONS_IN_TABLE 3

static const char *operation_name(const struct safepoint_operation *operation)
{
	return operation->name ?: "not named in the log";
}

static void add_row(struct table *table, const char *name, struct safepoint_sum sum)
{
	if (!sum.count)
		return;
	table_text(table, name);
	table_label(table, label_count(sum.count));
	table_label(table, label_ms(sum.total_ns));
	table_label(table, label_ms(sum.reaching_ns));
	table_label(table, label_ms(sum.max_ns));
}

static void add_table(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	const struct safepoint_figures *safepoints = &figures->safepoints;
	struct table table = table_with(
		"lrrrr", "Safepoints for|count|stopped ms|of it waiting for threads|max ms");
	struct safepoint_sum rest = SAFEPOINT_SUM_EMPTY;

	add_row(&table, "GC", safepoints->gc);
	ARRAY_FOR_EACH(operation, safepoints->operations) {
		if (view->details || operation < safepoints->operations.items + OPERATIONS_IN_TABLE)
			add_row(&table, operation_name(operation), operation->sum);
		else
			safepoint_sum_add(&rest, operation->sum);
	}
	add_row(&table, "other operations", rest);
	section_table(section, &table);
}

static void build_leading(struct section *section, const struct report_view *view)
{
	if (figures_stops_dominate(view->figures))
		add_table(section, view);
}

static void build(struct section *section, const struct report_view *view)
{
	if (!figures_stops_dominate(view->figures))
		add_table(section, view);
}

const struct section_builder leading_safepoints_section = { .build = build_leading };
const struct section_builder safepoints_section = { .build = build };
