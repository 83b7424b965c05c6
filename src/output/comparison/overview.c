/* Many benchmarks or sides in one table, for a pull request. A column is a metric. */
#include <math.h>
#include <stdlib.h>

#include "output/comparison/allocations.h"
#include "output/comparison/comparison.h"
#include "output/comparison/functions.h"

#define MOST_OTHER_VERDICTS 5
/* Two names, a column for each metric, and three more for the first. Empty ones are left out. */
#define ALIGNMENT "llrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrr"
_Static_assert(sizeof(ALIGNMENT) > 2 + METRIC_COUNT + 3, "the table needs more columns");

static const struct {
	const char *metric, *heading;
} main_metrics[] = {
	{ "time", "time" },
	{ "mark_per_iteration", "mark" },
	{ "sweep_per_iteration", "sweep" },
	{ "pause_per_iteration", "pauses" },
	{ "allocations", "objects" },
	{ "allocated_bytes", "bytes" },
	{ "max_residency", "residency" },
	{ "peak_rss", "peak RSS" },
	{ "peak_pss", "peak PSS" },
	{ "request_p50", "p50" },
	{ "request_p99", "p99" },
};

struct overview {
	const struct comparison *comparison;
	bool compares; /* Otherwise there is one side, and the table has its means. */
	struct column {
		const struct metric *metric;
		const char *heading;
	} columns[METRIC_COUNT];
	size_t column_count;
	bool has_verdicts, has_too_few_collections;
	size_t fewest_rounds, most_rounds;
};

/* The rows of one benchmark and side. */
struct group {
	const struct comparison_row *first, *end;
};

static bool is_shown(const struct overview *overview, const struct metric *metric)
{
	for (size_t c = 0; c < overview->column_count; c++)
		if (overview->columns[c].metric == metric)
			return true;
	return false;
}

static void add_column(struct overview *overview, const struct metric *metric, const char *heading)
{
	if (is_shown(overview, metric))
		return;
	ARRAY_FOR_EACH(row, overview->comparison->rows) {
		if (row->metric == metric) {
			overview->columns[overview->column_count++] =
				(struct column){ metric, heading };
			return;
		}
	}
}

/* The main metrics come first. The others are shown if --metric names them. */
static void choose_columns(struct overview *overview)
{
	bool chosen = overview->comparison->options.chosen_metrics;

	for (size_t i = 0; i < ARRAY_SIZE(main_metrics); i++) {
		const struct metric *metric = metric_named(main_metrics[i].metric);

		add_column(overview, metric,
			   overview->compares ? main_metrics[i].heading : metric->label);
	}
	chosen |= !overview->column_count;
	for (size_t m = 0; chosen && m < METRIC_COUNT; m++)
		add_column(overview, &metrics[m], metrics[m].label);
}

/* From the baseline to the candidate, given baseline / candidate. */
static struct label percent_of(double ratio)
{
	double percent = 100 * (1 / ratio - 1);

	if (ratio == 1)
		return label_format("0");
	if (!(percent < 1e6))
		return label_format(">+1e6");
	if (fabs(percent) < 0.05)
		return label_format("%+.1g", percent);
	return label_format("%+.*f", percent < 99.95, percent);
}

static struct label change_of(const struct comparison_row *row)
{
	if (row->ratio.value == 0)
		return label_format("from 0");
	return label_format("%s%%", percent_of(row->ratio.value).text);
}

static void add_change(struct overview *overview, struct table *table,
		       const struct comparison_row *row)
{
	if (!row || isnan(row->ratio.value) ||
	    (row->baseline.value == 0 && row->candidate.value == 0)) {
		table_text(table, NULL);
		return;
	}
	overview->has_verdicts |= row->verdict != VERDICT_NONE;
	overview->has_too_few_collections |= row->too_few_collections;
	table_cell(table, "%s%s",
		   verdict_is_significant(row->verdict) ? "* "
		   : row->too_few_collections           ? "? "
							: "",
		   change_of(row).text);
}

static void add_value(struct table *table, double value)
{
	table_text(table, isnan(value) ? NULL : comparison_value_label(value).text);
}

static void add_first_metric(struct overview *overview, struct table *table,
			     const struct comparison_row *row)
{
	double margin = row ? estimate_margin(row->candidate) : NAN;

	if (!overview->compares) {
		add_value(table, row ? row->candidate.value : NAN);
		table_cell(table, isnan(margin) ? "" : "+/- %s", label_number(margin).text);
		return;
	}
	add_value(table, row ? row->baseline.value : NAN);
	add_value(table, row ? row->candidate.value : NAN);
	add_change(overview, table, row);
	if (row && row->ratio.low > 0 && isfinite(row->ratio.value))
		table_cell(table, "%s..%s%%", percent_of(row->ratio.high).text,
			   percent_of(row->ratio.low).text);
	else
		table_text(table, NULL);
}

static const struct comparison_row *row_of(struct group group, const struct metric *metric)
{
	for (const struct comparison_row *row = group.first; row < group.end; row++)
		if (row->metric == metric)
			return row;
	return NULL;
}

static void end_row(struct table *table)
{
	while (table->cells.count % table_column_count(table))
		table_text(table, NULL);
}

static void add_group(struct overview *overview, struct table *table, struct group group)
{
	const struct strings *sides = &overview->comparison->results->sides;
	size_t rounds = 0;

	table_text(table, comparison_benchmark_name(overview->comparison, group.first->benchmark));
	table_text(table, sides->count > 2 ? sides->items[group.first->side] : NULL);
	add_first_metric(overview, table, row_of(group, overview->columns[0].metric));
	for (size_t c = 1; c < overview->column_count; c++) {
		const struct comparison_row *row = row_of(group, overview->columns[c].metric);

		if (overview->compares)
			add_change(overview, table, row);
		else
			add_value(table, row ? row->candidate.value : NAN);
	}
	end_row(table);
	if (group.first->benchmark == ALL_BENCHMARKS)
		return;
	ARRAY_FOR_EACH(run, overview->comparison->results->runs)
		rounds +=
			run->benchmark == group.first->benchmark && run->side == group.first->side;
	overview->fewest_rounds =
		rounds < overview->fewest_rounds ? rounds : overview->fewest_rounds;
	overview->most_rounds = rounds > overview->most_rounds ? rounds : overview->most_rounds;
}

static struct table table_of(const struct overview *overview)
{
	const struct strings *sides = &overview->comparison->results->sides;
	struct table table = table_with(ALIGNMENT, "benchmark|side");

	table.uncut = true;
	if (overview->compares) {
		comparison_add_side_heading(&table, sides->items[0]);
		comparison_add_side_heading(&table,
					    sides->count > 2 ? "this side" : sides->items[1]);
	}
	for (size_t c = 0; c < overview->column_count; c++) {
		table_text(&table, overview->columns[c].heading);
		if (!c)
			table_text(&table, "95% interval");
	}
	end_row(&table);
	return table;
}

static void add_title(struct section *section, const struct overview *overview)
{
	const struct strings *sides = &overview->comparison->results->sides;
	CLEANUP_FREE char *title = must_strdup(sides->items[0]);

	for (size_t side = 1; side < sides->count; side++)
		sentence_add(&title, "%s%s", side == 1 ? " against " : ", ", sides->items[side]);
	sentence_add(&title, ": ");
	if (overview->fewest_rounds < overview->most_rounds)
		sentence_add(&title, "%zu to ", overview->fewest_rounds);
	section_heading(section, "%s%s%s", title,
			label_plural((int64_t)overview->most_rounds, "round", "rounds").text,
			overview->comparison->options.clock == CLOCK_KIND_CPU ? ", CPU time" : "");
}

/* So that no verdict is lost by the choice of columns. */
static void add_other_verdicts(struct section *section, const struct overview *overview)
{
	const struct comparison *comparison = overview->comparison;
	CLEANUP_FREE char *list = NULL;
	size_t count = 0;

	ARRAY_FOR_EACH(row, comparison->rows) {
		if (!verdict_is_significant(row->verdict) || is_shown(overview, row->metric) ||
		    ++count > MOST_OTHER_VERDICTS)
			continue;
		sentence_add(&list, "%s%s %s for %s on %s", list ? "; " : "", row->metric->label,
			     change_of(row).text, comparison->results->sides.items[row->side],
			     comparison_benchmark_name(comparison, row->benchmark));
	}
	if (count > MOST_OTHER_VERDICTS)
		sentence_add(&list, "; and %zu more", count - MOST_OTHER_VERDICTS);
	if (list)
		section_note(section, "Also significant: %s.", list);
}

static bool failed_alike(const struct failure *a, const struct failure *b)
{
	return a->side == b->side && !strcmp(a->reason, b->reason);
}

/* One note for each side and reason. */
static void add_failures(struct section *section, const struct results *results)
{
	ARRAY_FOR_EACH(failure, results->failures) {
		CLEANUP_FREE char *names = NULL;

		ARRAY_FOR_EACH(other, results->failures) {
			if (!failed_alike(failure, other))
				continue;
			if (other < failure)
				break;
			sentence_add(&names, "%s%s", names ? ", " : "",
				     results->benchmarks.items[other->benchmark]);
		}
		if (names)
			section_note(section, "FAILED: %s on %s: %s.",
				     results->sides.items[failure->side], names, failure->reason);
	}
}

static void add_legend(struct section *section, const struct overview *overview)
{
	const struct comparison *comparison = overview->comparison;
	CLEANUP_FREE char *text = NULL;

	if (!overview->compares)
		return;
	sentence_add(&text,
		     "The columns named after the sides give %s. A percentage is the change from "
		     "%s, and below 0 "
		     "is better.",
		     overview->columns[0].metric->label, comparison->results->sides.items[0]);
	if (overview->has_verdicts)
		sentence_add(&text,
			     " * marks a significant change: p < 0.05, adjusted for %s (Holm). "
			     "Others may be noise.",
			     label_plural((int64_t)comparison->test_count, "test", "tests").text);
	if (overview->has_too_few_collections)
		sentence_add(&text,
			     " ? marks one that is based on too few collections; raise --bench.");
	section_note(section, "%s --details shows every metric with its interval.", text);
}

void comparison_build_overview(struct section *section, const struct comparison *comparison)
{
	const struct comparison_row *end = comparison->rows.items + comparison->rows.count;
	struct overview overview = { .comparison = comparison,
				     .compares = comparison->results->sides.count > 1,
				     .fewest_rounds = SIZE_MAX };
	CLEANUP(strings_clear) struct strings notes = { 0 };

	choose_columns(&overview);
	if (!overview.column_count)
		return;

	struct table table = table_of(&overview);
	for (struct group group = { .end = comparison->rows.items }; group.end < end;) {
		group.first = group.end;
		while (group.end < end && group.end->benchmark == group.first->benchmark &&
		       group.end->side == group.first->side)
			group.end++;
		add_group(&overview, &table, group);
	}
	add_title(section, &overview);
	section_table(section, &table);
	comparison_build_allocations(section, comparison->results);
	comparison_build_functions(section, comparison->results, false);

	add_failures(section, comparison->results);
	add_other_verdicts(section, &overview);
	comparison_brief_notes(comparison, &notes);
	section_notes(section, &notes);
	add_legend(section, &overview);
	section_notes(section, &comparison->results->methods);
}
