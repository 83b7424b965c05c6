/* Minimum mutator utilisation: the share of the worst window that was left to the program. */
#include <math.h>

#include "base/json.h"
#include "output/report/sections.h"

/* The page has more windows, for its curve, than a sentence should list. */
static bool is_standard(int64_t window_ns)
{
	for (size_t w = 0; w < standard_windows.count; w++)
		if (standard_windows.ns[w] == window_ns)
			return true;
	return false;
}

bool report_utilisation_is_bound(const struct figures *figures)
{
	return figures_are_incomplete(figures) ||
	       (figures->rounded_to_zero && !figures->safepoints.all.count);
}

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	struct utilisation_windows windows = summary_windows(view->summary);
	CLEANUP_FREE char *line = NULL;

	if (figures->mostly_rounded)
		section_item(section, "Minimum mutator utilisation: unknown, since the log rounds "
				      "most pauses to 0.");
	if (!measured(figures->percentiles.p50_ns) && !figures->safepoints.all.count)
		return;
	for (size_t w = 0; w < windows.count; w++)
		if (isfinite(figures->utilisation[w]) && is_standard(windows.ns[w]))
			sentence_add(&line, "%s%s of %g ms", line ? ", " : "",
				     label_percent(figures->utilisation[w]).text,
				     (double)windows.ns[w] / NS_PER_MS);
	if (line)
		section_item(section, "Minimum mutator utilisation: %s%s.",
			     report_utilisation_is_bound(figures) ? "at most " : "", line);
}

static json_t *json(const struct report_view *view)
{
	const struct figures *figures = view->figures;
	struct utilisation_windows windows = summary_windows(view->summary);
	json_t *array = json_array();

	for (size_t w = 0; w < windows.count; w++)
		json_array_append_new(array,
				      json_pack("{so so}", "window_ms", json_ms(windows.ns[w]),
						"minimum", json_number(figures->utilisation[w])));
	return array;
}

const struct section_builder utilisation_section = { .build = build, .json = json };
