#include "output/comparison/allocations.h"

#include <inttypes.h>
#include <math.h>

#include "base/json.h"
#include "compare/allocation_changes.h"
#include "output/comparison/comparison.h"

static void add_amounts(struct table *table, double baseline, double candidate)
{
	table_text(table, comparison_value_label(baseline).text);
	table_text(table, comparison_value_label(candidate).text);
	table_cell(table, "%c%s", candidate < baseline ? '-' : '+',
		   comparison_value_label(fabs(candidate - baseline)).text);
}

static void add_change(struct table *table, const struct results *results,
		       const struct allocation_change *change)
{
	table_text(table, results->benchmarks.count > 1
				  ? results->benchmarks.items[change->benchmark]
				  : NULL);
	table_text(table, results->sides.count > 2 ? results->sides.items[change->side] : NULL);
	table_text(table, allocated_names[change->what]);
	add_amounts(table, change->baseline, change->candidate);
	table_text(table, NULL);
	table_text(table, change->line_count ? "in all" : "in all; no line stands out");
	for (const struct line_change *row = change->lines;
	     row < change->lines + change->line_count; row++) {
		const struct allocation_line *line = row->line;

		table_text(table, NULL);
		table_text(table, NULL);
		table_text(table, NULL);
		add_amounts(table, row->baseline, row->candidate);
		table_cell(table, row->change.error > 0 ? "+/- %s" : "",
			   comparison_value_label(estimate_margin(row->change)).text);
		table_cell(table, "%s:%" PRId64 " %s", file_with_folder(line->file), line->number,
			   line->method ?: "");
	}
}

void comparison_build_allocations(struct section *section, const struct results *results)
{
	CLEANUP(allocation_changes_deinit)
	struct allocation_changes changes = allocation_changes_of(results);

	if (!changes.sampled)
		return;
	section_heading(section,
			"The lines behind the differences in allocations, for each iteration");
	if (!changes.items.count) {
		section_paragraph(section, "The sides' allocations do not differ.");
		return;
	}

	struct table table = table_with("lllrrrrl", "benchmark|side|of");
	comparison_add_side_heading(&table, results->sides.items[0]);
	comparison_add_side_heading(&table, results->sides.count > 2 ? "this side"
								     : results->sides.items[1]);
	table_text(&table, "change");
	table_text(&table, "95% interval");
	table_text(&table, "line");
	ARRAY_FOR_EACH(change, changes.items)
		add_change(&table, results, change);
	section_table(section, &table);
	section_note(section, "A line's figures are estimates from samples. On CRuby its bytes are "
			      "those from malloc, without the objects' slots.");
}

static json_t *lines_json(const struct allocation_change *change)
{
	json_t *array = json_array();

	for (const struct line_change *row = change->lines;
	     row < change->lines + change->line_count; row++)
		json_array_append_new(
			array,
			json_pack("{so so so so so so}", "file", json_text(row->line->file), "line",
				  json_count(row->line->number), "method",
				  json_text(row->line->method), "baseline_mean",
				  json_number(row->baseline), "candidate_mean",
				  json_number(row->candidate), "margin",
				  json_number(row->change.error > 0 ? estimate_margin(row->change)
								    : 0)));
	return array;
}

json_t *comparison_allocations_json(const struct results *results)
{
	CLEANUP(allocation_changes_deinit)
	struct allocation_changes changes = allocation_changes_of(results);
	json_t *array = changes.sampled ? json_array() : json_null();

	ARRAY_FOR_EACH(change, changes.items)
		json_array_append_new(
			array,
			json_pack("{so so so ss so so so}", "benchmark",
				  json_text(results->benchmarks.items[change->benchmark]),
				  "baseline", json_text(results->sides.items[0]), "candidate",
				  json_text(results->sides.items[change->side]), "of",
				  allocated_names[change->what], "baseline_mean",
				  json_number(change->baseline), "candidate_mean",
				  json_number(change->candidate), "lines", lines_json(change)));
	return array;
}
