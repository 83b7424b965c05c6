#include "output/comparison/functions.h"

#include <math.h>

#include "base/json.h"
#include "compare/function_changes.h"
#include "output/comparison/comparison.h"

/* Of each part, beside those with a verdict. */
#define SHOWN_FUNCTIONS 3

static bool has_several_groups(const struct results *results)
{
	return results->benchmarks.count > 1 || results->sides.count > 2;
}

/* Enough for three digits of the part's own time, so that a column lines up within a part. */
static int decimals_for(const struct function_change *all)
{
	double ms = fmax(all->baseline.value, all->candidate.value);

	return ms >= 100 ? 1 : ms >= 10 ? 2 : ms >= 1 ? 3 : 4;
}

static void add_change(struct table *table, const struct function_change *row, int decimals)
{
	double change = row->candidate.value - row->baseline.value;
	double margin = estimate_margin(row->change);

	table_cell(table, "%.*f", decimals, row->baseline.value);
	table_cell(table, "%.*f", decimals, row->candidate.value);
	table_cell(table, "%+.*f", decimals, change);
	table_cell(table, isnan(margin) ? "" : "%+.*f..%+.*f", decimals, change - margin, decimals,
		   change + margin);
	table_text(table, verdict_is_significant(row->verdict) ? verdict_name(row->verdict) : NULL)
		->tone = row->verdict == VERDICT_BETTER ? TONE_BETTER : TONE_WORSE;
}

static void add_row(struct table *table, const struct results *results,
		    const struct function_change *row, const struct function_change *all)
{
	bool first = row == all;
	double margin = estimate_margin(row->candidate);

	table_text(table, first && results->benchmarks.count > 1
				  ? results->benchmarks.items[row->benchmark]
				  : NULL);
	table_text(table,
		   first && results->sides.count > 2 ? results->sides.items[row->side] : NULL);
	table_text(table, first ? collector_parts[row->part].title : NULL);
	table_text(table, row->name ?: "all functions");
	if (row->side) {
		add_change(table, row, decimals_for(all));
		return;
	}
	table_cell(table, "%.*f", decimals_for(all), row->candidate.value);
	table_cell(table, isnan(margin) ? "" : "+/- %.*f", decimals_for(all), margin);
}

static struct table new_table(const struct results *results)
{
	if (results->sides.count < 2)
		return table_with("llllrr", "benchmark|side|part|function|mean|95% interval");

	struct table table = table_with("llllrrrrl", "benchmark|side|part|function");
	comparison_add_side_heading(&table, results->sides.items[0]);
	comparison_add_side_heading(&table,
				    results->sides.count > 2 ? "side" : results->sides.items[1]);
	table_text(&table, "change");
	table_text(&table, "95% interval");
	table_text(&table, "verdict");
	return table;
}

/* The rows of one part begin at `all`. Returns the row after them. */
static const struct function_change *add_part(struct table *table, const struct results *results,
					      const struct function_changes *changes,
					      const struct function_change *all, bool details)
{
	const struct function_change *end = all + 1;
	bool only_verdicts = !details && all->side && has_several_groups(results);
	bool any_verdict = verdict_is_significant(all->verdict);

	for (; end < changes->rows.items + changes->rows.count && end->name; end++)
		any_verdict |= verdict_is_significant(end->verdict);
	if (only_verdicts && !any_verdict)
		return end;
	for (const struct function_change *row = all; row < end; row++)
		if (details || verdict_is_significant(row->verdict) ||
		    row - all <= (only_verdicts ? 0 : SHOWN_FUNCTIONS))
			add_row(table, results, row, all);
	return end;
}

void comparison_build_functions(struct section *section, const struct results *results,
				bool details)
{
	CLEANUP(function_changes_deinit)
	struct function_changes changes = function_changes_of(results);
	const struct function_change *rows = changes.rows.items;

	if (!changes.sampled)
		return;

	struct table table = new_table(results);
	for (size_t done = 0; done < changes.rows.count;)
		done = (size_t)(add_part(&table, results, &changes, &rows[done], details) - rows);
	section_heading(section, "The collector's functions: ms of self time for each collection");
	if (!changes.rows.count)
		section_paragraph(section, "Too few samples fell in the measured collections; "
					   "raise --bench or --rounds.");
	else if (table_row_count(&table) == 1)
		section_paragraph(section, "No change has a verdict; --details lists them all.");
	section_table(section, &table);
	if (changes.names_differ)
		section_note(section, "Functions are not compared where only one side has debug "
				      "information, since only that side names inlined ones. Build "
				      "both with -g.");
}

static json_t *row_json(const struct results *results, const struct function_change *row)
{
	double margin = estimate_margin(row->side ? row->change : row->candidate);
	double change = row->candidate.value - row->baseline.value;
	json_t *object = json_pack("{so ss so so}", "benchmark",
				   json_text(results->benchmarks.items[row->benchmark]), "part",
				   collector_parts[row->part].key, "name", json_text(row->name),
				   "rounds", json_count((int64_t)row->rounds));

	json_put(object, row->side ? "candidate" : "side",
		 json_text(results->sides.items[row->side]));
	if (!row->side) {
		json_put(object, "mean", json_number(row->candidate.value));
		json_put(object, "margin", json_number(margin));
		return object;
	}
	json_put(object, "baseline", json_text(results->sides.items[0]));
	json_put(object, "baseline_mean", json_number(row->baseline.value));
	json_put(object, "candidate_mean", json_number(row->candidate.value));
	json_put(object, "change", json_number(change));
	json_put(object, "low", json_number(change - margin));
	json_put(object, "high", json_number(change + margin));
	json_put(object, "p_adjusted", json_number(row->p_adjusted));
	json_put(object, "verdict", json_text(verdict_name(row->verdict)));
	return object;
}

json_t *comparison_functions_json(const struct results *results)
{
	CLEANUP(function_changes_deinit)
	struct function_changes changes = function_changes_of(results);
	json_t *array = changes.sampled ? json_array() : json_null();

	ARRAY_FOR_EACH(row, changes.rows)
		json_array_append_new(array, row_json(results, row));
	return array;
}
