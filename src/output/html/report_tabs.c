#include "output/html/report_tabs.h"

#include "base/text.h"
#include "output/html/markup.h"

/* These stand in a tab's list beside the ids of cards. */
#define ABOVE_CHARTS "(above charts)"
#define TIMELINE "(timeline)"
#define CURVES "(curves)"
#define PROFILE "(profile)"
#define UNLISTED "(cards that no tab lists)"

#define MOST_PARTS 8

static const struct tab {
	const char *id, *title;
	const char *parts[MOST_PARTS];
} tabs[] = {
	{ "overview", "Overview", { ABOVE_CHARTS, TIMELINE, "processes", "notes" } },
	{ "pauses",
	  "Pauses",
	  { TIMELINE, "longest", "causes", "kinds", "figures", CURVES, "histogram", UNLISTED } },
	{ "requests", "Requests", { "requests", TIMELINE, "slowest-requests" } },
	{ "memory", "Memory", { "memory", TIMELINE } },
	{ "allocations", "Allocations", { PROFILE, "top-lines" } },
	{ "time", "Time by line", { PROFILE, "top-lines" } },
	{ "collector", "Collector", { PROFILE, "collector" } },
};

const char *report_tab_of_weight(enum weight_type weight)
{
	if (weight_types[weight].is_native)
		return "collector";
	return weight_types[weight].unit == UNIT_NANOSECONDS ? "time" : "allocations";
}

static bool is_listed(const char *id)
{
	for (size_t t = 0; t < ARRAY_SIZE(tabs); t++)
		for (size_t p = 0; p < MOST_PARTS; p++)
			if (text_equal(tabs[t].parts[p], id))
				return true;
	return false;
}

static bool belongs_to(const struct section_row *row, const char *part)
{
	if (!text_equal(part, ABOVE_CHARTS) && !text_equal(part, UNLISTED))
		return text_equal(row->id, part);
	return !is_listed(row->id) && row->above_charts == text_equal(part, ABOVE_CHARTS);
}

static void print_sections(FILE *out, const struct section_row *first, const char *title,
			   const struct report_view *view)
{
	struct section section = { 0 };
	const struct section_row *row = first;

	do
		section_row_build(row++, &section, view);
	while (row->builder && !row->id);
	markup_card(out, first->id, title, &section);
}

/* What stands for the cards that the summary has only for all processes together. */
static void print_merged_card(FILE *out, const struct section_row *row,
			      const struct report_view *view)
{
	struct section section = { 0 };

	if (text_equal(row->id, "notes"))
		print_sections(out, row, "Notes on all processes", view);
	if (!text_equal(row->id, "findings"))
		return;
	section_paragraph(&section, "This page has the findings, requests and samples of this "
				    "process only together with the others. For its own, make a "
				    "page with --pid.");
	markup_card(out, row->id, row->title, &section);
}

static void print_card(FILE *out, const struct section_row *row, const struct tab *tab,
		       const struct report_view *view)
{
	if (row->whole_report && view->figures != summary_total(view->summary))
		print_merged_card(out, row, view);
	else if (text_equal(row->id, "findings"))
		findings_card_print(out, view);
	else if (text_equal(row->id, "top-lines"))
		top_lines_cards_print(out, view, tab->id);
	else
		print_sections(out, row, row->title, view);
}

static void print_part(FILE *out, const char *part, const struct tab *tab,
		       const struct report_view *view)
{
	if (text_equal(part, TIMELINE))
		fputs("<div data-charts=\"timeline\"></div>", out);
	if (text_equal(part, CURVES))
		fputs("<div data-charts=\"curves\"></div>", out);
	if (text_equal(part, PROFILE))
		fputs("<div data-profile></div>", out);
	for (const struct section_row *row = section_rows; row->builder; row++)
		if (row->id && belongs_to(row, part))
			print_card(out, row, tab, view);
}

void report_tabs_print(FILE *out, const struct report_view *view)
{
	for (const struct tab *tab = tabs; tab < tabs + ARRAY_SIZE(tabs); tab++) {
		fprintf(out, "<div class=\"tab\" data-tab=\"%s\" data-title=\"%s\">", tab->id,
			tab->title);
		for (size_t p = 0; p < MOST_PARTS && tab->parts[p]; p++)
			print_part(out, tab->parts[p], tab, view);
		fputs("</div>\n", out);
	}
}
