#include "output/report/sections.h"

#include "base/json.h"

/* A row names its builder, and then gives the other fields of struct section_row. */
// clang-format off
#define SECTIONS(ROW) \
	ROW(headline_section, .id = "headline", .above_charts = true) \
	ROW(key_figures_section) \
	ROW(findings_section, .id = "findings", .title = "Findings", .json_key = "findings", \
	    .whole_report = true, .above_charts = true) \
	ROW(leading_safepoints_section, .id = "safepoints", .title = "Stopped time", \
	    .above_charts = true) \
	ROW(kinds_section, .id = "kinds", .title = "By kind", .json_key = "by_kind") \
	ROW(kind_percentiles_section, .details_only = true) \
	ROW(work_section, .json_key = "work", .details_only = true) \
	ROW(concurrent_section, .json_key = "concurrent", .details_only = true) \
	ROW(stalls_section, .json_key = "stalls", .details_only = true) \
	ROW(ractors_section, .id = "ractors", .title = "Ractors", .json_key = "ractors") \
	ROW(percentiles_section, .id = "figures", .title = "How long the pauses are") \
	ROW(stopped_section, .json_key = "stopped", .details_only = true) \
	ROW(utilisation_section, .json_key = "utilisation", .details_only = true) \
	ROW(heap_section, .id = "memory", .title = "Memory", .json_key = "heap", \
	    .details_only = true) \
	ROW(memory_section, .json_key = "memory") \
	ROW(settings_section, .id = "runtime", .title = "What the runtime says", \
	    .json_key = "settings", .details_only = true) \
	ROW(account_section, .json_key = "own", .details_only = true) \
	ROW(ghc_account_section, .details_only = true) \
	ROW(histogram_section, .id = "histogram", .title = "Pauses by length", \
	    .json_key = "histogram", .details_only = true) \
	ROW(safepoints_section, .id = "safepoints", .title = "Stopped time", \
	    .details_only = true) \
	ROW(causes_section, .id = "causes", .title = "Causes", .json_key = "causes", \
	    .details_only = true) \
	ROW(longest_section, .id = "longest", .title = "Longest pauses", \
	    .json_key = "longest_pauses", .details_only = true) \
	ROW(requests_section, .id = "requests", .title = "Requests", .json_key = "requests", \
	    .whole_report = true) \
	ROW(request_totals_section, .json_key = "request_totals", .whole_report = true) \
	ROW(slowest_requests_section, .id = "slowest-requests", .title = "Slowest requests", \
	    .json_key = "slowest_requests", .whole_report = true, .details_only = true) \
	ROW(processes_section, .id = "processes", .title = "Processes", .whole_report = true, \
	    .details_only = true) \
	ROW(collector_functions_section, .id = "collector", .title = "The collector's functions", \
	    .json_key = "collector_functions", .whole_report = true) \
	ROW(top_lines_section, .id = "top-lines", .title = "Top lines and methods", \
	    .json_key = "profile", .whole_report = true) \
	ROW(notes_section, .id = "notes", .title = "Before you rely on these figures", \
	    .json_key = "notes", .whole_report = true, .above_charts = true)
// clang-format on

#define DECLARE_BUILDER(name, ...) extern const struct section_builder name;
#define MAKE_ROW(name, ...) { .builder = &(name), __VA_ARGS__ },

SECTIONS(DECLARE_BUILDER)

const struct section_row section_rows[] = { SECTIONS(MAKE_ROW){ 0 } };

void section_row_build(const struct section_row *row, struct section *section,
		       const struct report_view *view)
{
	/* Without a process there are no figures, but the notes may tell why. */
	bool applies = summary_process_count(view->summary) || row->builder == &notes_section;

	if (applies && row->builder->build && (view->details || !row->details_only))
		row->builder->build(section, view);
}

void section_rows_put_json(json_t *object, const struct report_view *view, bool whole_report)
{
	for (const struct section_row *row = section_rows; row->builder; row++)
		if (row->json_key && row->whole_report == whole_report)
			json_put(object, row->json_key, row->builder->json(view));
}

bool report_view_has_several(const struct report_view *view)
{
	return view->figures == summary_total(view->summary) &&
	       summary_process_count(view->summary) > 1;
}
