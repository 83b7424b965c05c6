/* The part of the text report on stopped time: pauses, the wait to begin them, other safepoints. */
#include <math.h>

#include "output/format/table.h"
#include "output/report/report.h"

#define OPERATIONS_IN_TABLE 3
#define OPERATIONS_IN_SENTENCE 2

static const char *operation_name(const struct safepoint_operation *operation)
{
	return operation->name ?: "not named in the log";
}

void report_print_stopped_title(struct document *document, const struct figures *total)
{
	const char *bound = figures_are_incomplete(total) ? "at least " : "";
	CLEANUP_FREE char *line = NULL;

	sentence_add(&line, "The program was stopped for %s", bound);
	if (isfinite(figures_stopped_share(total)))
		sentence_add(&line,
			     "%s of the time: ", label_percent(figures_stopped_share(total)).text);
	document_title(document, "%s%s ms, the longest stop %s ms.", line,
		       label_ms(total->stopped.within_ns).text,
		       label_ms(total->stopped.max_ns).text);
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

void report_print_safepoints(struct document *document, const struct figures *total)
{
	const struct safepoint_figures *safepoints = &total->safepoints;
	struct table table = table_with(
		"lrrrr", "Safepoints for|count|stopped ms|of it waiting for threads|max ms");
	struct safepoint_sum rest = SAFEPOINT_SUM_EMPTY;

	add_row(&table, "GC", safepoints->gc);
	ARRAY_FOR_EACH(operation, safepoints->operations) {
		if (operation < safepoints->operations.items + OPERATIONS_IN_TABLE)
			add_row(&table, operation_name(operation), operation->sum);
		else
			safepoint_sum_add(&rest, operation->sum);
	}
	add_row(&table, "other operations", rest);
	table_print(document, &table);
}

static void add_operations(char **line, const struct safepoint_figures *safepoints)
{
	size_t named = 0;

	sentence_add(line, "; %s ms in %s not for GC", label_ms(safepoints->other.total_ns).text,
		     label_plural(safepoints->other.count, "safepoint", "safepoints").text);
	ARRAY_FOR_EACH(operation, safepoints->operations)
		if (operation->name && named < OPERATIONS_IN_SENTENCE)
			sentence_add(line, "%s%s %s ms", named++ ? ", " : " (", operation->name,
				     label_ms(operation->sum.total_ns).text);
	if (named)
		sentence_add(line, ")");
}

void report_print_stopped_item(struct document *document, const struct figures *total)
{
	const struct safepoint_figures *safepoints = &total->safepoints;
	CLEANUP_FREE char *line = NULL;

	if (total->stopped.total_ns <= 0)
		return;
	sentence_add(&line, "Stopped: %s%s ms", figures_are_incomplete(total) ? "at least " : "",
		     label_ms(total->stopped.total_ns).text);
	if (!safepoints->all.count) {
		document_item(document, "%s, all of it in pauses.", line);
		return;
	}
	sentence_add(&line, " with the pauses, max %s ms", label_ms(total->stopped.max_ns).text);
	if (measured(safepoints->all.reaching_ns))
		sentence_add(&line, "; %s ms waiting for threads to reach a safepoint",
			     label_ms(safepoints->all.reaching_ns).text);
	if (safepoints->other.count)
		add_operations(&line, safepoints);
	document_item(document, "%s.", line);
}
