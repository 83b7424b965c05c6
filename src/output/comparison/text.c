#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "output/comparison/allocations.h"
#include "output/comparison/comparison.h"
#include "output/comparison/functions.h"
#include "output/comparison/home_paths.h"

struct label comparison_value_label(double value)
{
	if (isnan(value))
		return label_format("n/a");
	if (value >= 1e9)
		return label_format("%.3fG", value / 1e9);
	return value >= 1e6 ? label_format("%.3fM", value / 1e6) : label_number(value);
}

void comparison_add_side_heading(struct table *table, const char *name)
{
	enum { NAME_WIDTH = 9 };

	table_text(table, name)->terminal_width = NAME_WIDTH;
}

static void value_cell(struct table *table, double value)
{
	table_text(table, comparison_value_label(value).text);
}

static struct label ratio_label(double ratio)
{
	if (!isfinite(ratio))
		return label_format("n/a");
	if (ratio >= 1e5)
		return label_format(">1e5");
	if (ratio >= 99.995)
		return label_format("%.0f", ratio);
	return label_format("%.*f", ratio < 9.9995 ? 3 : 2, ratio);
}

static void add_interval_cell(struct table *table, const struct ratio *ratio)
{
	if (!isfinite(ratio->value) || !isfinite(ratio->low))
		table_text(table, NULL);
	else if (isinf(ratio->high))
		table_cell(table, "%s or more", ratio_label(ratio->low).text);
	else
		table_cell(table, "%s..%s", ratio_label(ratio->low).text,
			   ratio_label(ratio->high).text);
}

static const char *verdict_text(const struct comparison_row *row)
{
	if (row->too_few_collections)
		return "too few GCs";
	if (row->repeated_exactly && row->verdict == VERDICT_INCONCLUSIVE)
		return "exact repeat";
	return verdict_name(row->verdict) ?: "";
}

static enum tone tone_of(const struct comparison_row *row)
{
	if (row->verdict == VERDICT_BETTER)
		return TONE_BETTER;
	return row->verdict == VERDICT_WORSE ? TONE_WORSE : TONE_FAINT;
}

static void add_ratio_drawing(struct table *table, const struct comparison_row *row)
{
	struct cell *cell = table_text(table, NULL);

	if (!isfinite(row->ratio.value))
		return;
	cell->type = CELL_RATIO;
	cell->tone = tone_of(row);
	cell->ratio.value = row->ratio.value;
	cell->ratio.low = row->ratio.low;
	cell->ratio.high = row->ratio.high;
}

static void add_uncertainty_cells(struct table *table, const struct comparison_row *row)
{
	if (isnan(row->could_hide))
		table_text(table, NULL);
	else if (row->could_hide >= 9.995)
		table_text(table, ">999%");
	else
		table_cell(table, "%.*f%%", row->could_hide < 0.9995,
			   ceil(1000 * row->could_hide) / 10);
	if (row->rounds_needed >= COMPARISON_MOST_ROUNDS)
		table_cell(table, "%d+", COMPARISON_MOST_ROUNDS);
	else
		table_cell(table, measured(row->rounds_needed) ? "%" PRId64 : "",
			   row->rounds_needed);
}

static void add_comparison_row(struct table *table, const struct comparison_row *row)
{
	const struct ratio *ratio = &row->ratio;

	table_text(table, row->metric->label);
	if (row->benchmark == ALL_BENCHMARKS) {
		table_text(table, NULL);
		table_text(table, NULL);
	} else {
		value_cell(table, row->baseline.value);
		value_cell(table, row->candidate.value);
	}
	table_text(table, ratio_label(ratio->value).text);
	add_ratio_drawing(table, row);
	add_interval_cell(table, ratio);
	table_cell(table,
		   isnan(row->p_adjusted) || row->too_few_collections ? ""
		   : row->p_adjusted < 0.001                          ? "<0.001"
								      : "%.3f",
		   row->p_adjusted);
	if (row->could_hide == 0) {
		table_text(table, "all equal");
		table_text(table, NULL);
		table_text(table, NULL);
		return;
	}
	table_cell(table, "%s%s", verdict_text(row),
		   comparison_row_seems_to_disagree(row) ? "*" : "")
		->tone = tone_of(row);
	add_uncertainty_cells(table, row);
}

static void add_measurement_row(struct table *table, const struct comparison_row *row)
{
	double margin = estimate_margin(row->candidate);

	table_text(table, row->metric->label);
	value_cell(table, row->candidate.value);
	table_cell(table, isnan(margin) ? "" : "+/- %s", label_number(margin).text);
}

static struct table comparison_table(const struct results *results, size_t side)
{
	struct table table = table_with("lrrrlrrlrr", "metric");
	static const char *const rest[] = { "ratio",   "",      "95% interval", "p",
					    "verdict", "hides", "rounds" };

	comparison_add_side_heading(&table, results->sides.items[0]);
	comparison_add_side_heading(&table, results->sides.items[side]);
	for (size_t i = 0; i < ARRAY_SIZE(rest); i++)
		table_text(&table, rest[i]);
	return table;
}

static void add_group_title(struct section *section, const struct comparison *comparison,
			    const struct comparison_row *row)
{
	const struct results *results = comparison->results;
	CLEANUP_FREE char *title = NULL;
	CLEANUP(run_list_deinit)
	struct run_list runs = results_runs_of(results, row->benchmark, row->side);

	sentence_add(&title, "%s: %s", comparison_benchmark_name(comparison, row->benchmark),
		     results->sides.items[0]);
	if (row->side)
		sentence_add(&title, " against %s", results->sides.items[row->side]);
	if (runs.count)
		sentence_add(&title, ", %s%s",
			     label_plural((int64_t)runs.count, "round", "rounds").text,
			     runs.items[0]->whole_process ? " of a whole process" : "");
	if (comparison->options.clock == CLOCK_KIND_CPU)
		sentence_add(&title, ", CPU time");
	section_heading(section, "%s", title);
}

/* Adds the rows of one benchmark and side, and returns the row after them. */
static const struct comparison_row *add_group(struct section *section,
					      const struct comparison *comparison,
					      const struct comparison_row *first)
{
	const struct comparison_row *end = comparison->rows.items + comparison->rows.count;
	const struct comparison_row *row = first;
	struct table table = first->side ? comparison_table(comparison->results, first->side)
					 : table_with("lrr", "metric|mean|95% interval");

	add_group_title(section, comparison, first);
	for (; row < end && row->benchmark == first->benchmark && row->side == first->side; row++)
		(row->side ? add_comparison_row : add_measurement_row)(&table, row);
	section_table(section, &table);
	return row;
}

static void add_pools(struct section *section, const struct results *results, size_t benchmark)
{
	for (size_t side = 0; side < results->sides.count; side++) {
		struct size_pool pools[COMPARISON_MOST_POOLS];
		size_t count = comparison_pools(results, benchmark, side, pools);
		CLEANUP_FREE char *line = NULL;

		for (const struct size_pool *pool = pools; pool < pools + count; pool++) {
			if (!pool->slots)
				continue;
			sentence_add(
				&line, "%s%s of ", line ? ", " : "",
				label_percent((double)pool->live_slots / (double)pool->slots).text);
			if (measured(pool->slot_bytes))
				sentence_add(&line, "%s x %" PRId64 " B",
					     label_count(pool->slots).text, pool->slot_bytes);
			else
				sentence_add(&line, "%s slots", label_count(pool->slots).text);
		}
		if (line)
			section_item(section, "Heap utilisation of %s at the end: %s.",
				     results->sides.items[side], line);
	}
}

void comparison_build_sides(struct section *section, const struct results *results)
{
	for (size_t side = 0; side < results->sides.count; side++) {
		const char *command = results->commands.items[side];
		const char *runtime = comparison_side_runtime(results, side);

		if (*command || runtime)
			section_item(section, "%s: %s%s%s", results->sides.items[side], command,
				     *command && runtime ? ", which is " : "", runtime ?: "");
	}
}

static const struct comparison_row *add_groups(struct section *section,
					       const struct comparison *comparison,
					       const struct comparison_row *first)
{
	const struct comparison_row *end = comparison->rows.items + comparison->rows.count;
	const struct comparison_row *row = first;

	while (row < end && row->benchmark == first->benchmark)
		row = add_group(section, comparison, row);
	return row;
}

const struct comparison_row *comparison_build_benchmark(struct section *section,
							const struct comparison *comparison,
							const struct comparison_row *first)
{
	const struct comparison_row *next = add_groups(section, comparison, first);

	add_pools(section, comparison->results, first->benchmark);
	return next;
}

void comparison_build_notes(struct section *section, const struct comparison *comparison)
{
	const struct results *results = comparison->results;
	CLEANUP(strings_clear) struct strings notes = { 0 };

	ARRAY_FOR_EACH(failure, results->failures)
		section_note(section, "FAILED: %s on %s: %s.", results->sides.items[failure->side],
			     results->benchmarks.items[failure->benchmark], failure->reason);
	comparison_notes(comparison, &notes);
	section_notes(section, &notes);
}

static bool has_several_groups(const struct comparison *comparison)
{
	const struct comparison_row *first = comparison->rows.items;

	ARRAY_FOR_EACH(row, comparison->rows)
		if (row->benchmark != first->benchmark || row->side != first->side)
			return true;
	return false;
}

static void build_tables(struct section *section, const struct comparison *comparison, bool details)
{
	const struct comparison_row *row = comparison->rows.items;

	while (row && row < comparison->rows.items + comparison->rows.count)
		row = details ? comparison_build_benchmark(section, comparison, row)
			      : add_groups(section, comparison, row);
	comparison_build_allocations(section, comparison->results);
	comparison_build_functions(section, comparison->results, details);
	comparison_build_notes(section, comparison);
}

void comparison_print(struct document *document, const struct comparison *comparison)
{
	struct section section = { 0 };

	comparison_build_sides(&section, comparison->results);
	if (!document->details && has_several_groups(comparison))
		comparison_build_overview(&section, comparison);
	else
		build_tables(&section, comparison, document->details);
	section_hide_home_paths(&section);
	document_print(document, &section);
}
