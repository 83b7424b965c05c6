#include "output/html/page.h"

#include <stdlib.h>
#include <string.h>

#include "address.js.h"
#include "base/json.h"
#include "call_tree.js.h"
#include "chart.js.h"
#include "charts.css.h"
#include "comparison.js.h"
#include "curves.js.h"
#include "dygraph.min.js.h"
#include "dygraphs-licence.h"
#include "elements.js.h"
#include "flame_graph.js.h"
#include "main.js.h"
#include "numbers.js.h"
#include "output/html/markup.h"
#include "page.css.h"
#include "page.html.h"
#include "pointer.js.h"
#include "profile.js.h"
#include "report.js.h"
#include "source.js.h"
#include "tables.js.h"
#include "tabs.js.h"
#include "time_axis.js.h"
#include "timeline.js.h"
#include "tuning.js.h"

#define BODY_MARK "/* body */"

static const unsigned char *const scripts[] = {
	embedded_elements_js,   embedded_numbers_js,     embedded_address_js,
	embedded_tables_js,     embedded_pointer_js,     embedded_chart_js,
	embedded_time_axis_js,  embedded_timeline_js,    embedded_curves_js,
	embedded_call_tree_js,  embedded_flame_graph_js, embedded_source_js,
	embedded_profile_js,    embedded_tabs_js,        embedded_report_js,
	embedded_comparison_js, embedded_tuning_js,      embedded_main_js,
};

/* Prints the text that comes before the mark, and returns what follows it. */
static const char *print_up_to(FILE *out, const char *text, const char *mark)
{
	const char *found = strstr(text, mark);
	size_t length = found ? (size_t)(found - text) : strlen(text);

	fwrite(text, 1, length, out);
	return text + length + (found ? strlen(mark) : 0);
}

/* Without a "<", no text can end the script element or open a comment in it. */
static void print_data(FILE *out, const json_t *data)
{
	CLEANUP_FREE char *text = must(json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(15)));

	for (const char *c = text; *c; c++) {
		if (*c == '<')
			fputs("\\u003c", out);
		else
			putc(*c, out);
	}
}

void page_begin(FILE *out, const char *title)
{
	const char *rest = print_up_to(out, (const char *)embedded_page_html, "/* title */");

	markup_text(out, title);
	rest = print_up_to(out, rest, "/* styles */");
	fputs((const char *)embedded_page_css, out);
	fputs((const char *)embedded_charts_css, out);
	print_up_to(out, rest, BODY_MARK);
}

void page_end(FILE *out, json_t *data)
{
	const char *body = must(strstr((const char *)embedded_page_html, BODY_MARK));
	const char *rest = print_up_to(out, body + strlen(BODY_MARK), "/* data */");

	json_put(data, "licence", json_text((const char *)embedded_dygraphs_licence));
	print_data(out, data);
	json_decref(data);
	rest = print_up_to(out, rest, "/* dygraphs */");
	/* Leave out the link to the source map, which a browser's debugger would try to load. */
	print_up_to(out, (const char *)embedded_dygraph_min_js, "//# sourceMappingURL");
	rest = print_up_to(out, rest, "/* scripts */");
	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++)
		fputs((const char *)scripts[i], out);
	fputs(rest, out);
}
