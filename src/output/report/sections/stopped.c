/* Stopped time: the pauses, the wait to begin them, and safepoints that are not for GC. */
#include "base/json.h"
#include "output/report/sections.h"

#define OPERATIONS_IN_SENTENCE 2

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

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	const struct safepoint_figures *safepoints = &figures->safepoints;
	CLEANUP_FREE char *line = NULL;

	/* If it dominates, the headline has it. */
	if (figures->stopped.total_ns <= 0 || figures_stops_dominate(figures))
		return;
	sentence_add(&line, "Stopped: %s%s ms", figures_are_incomplete(figures) ? "at least " : "",
		     label_ms(figures->stopped.total_ns).text);
	if (!safepoints->all.count) {
		section_item(section, "%s, all of it in pauses.", line);
		return;
	}
	sentence_add(&line, " with the pauses, max %s ms", label_ms(figures->stopped.max_ns).text);
	if (measured(safepoints->all.reaching_ns))
		sentence_add(&line, "; %s ms waiting for threads to reach a safepoint",
			     label_ms(safepoints->all.reaching_ns).text);
	if (safepoints->other.count)
		add_operations(&line, safepoints);
	section_item(section, "%s.", line);
}

static json_t *safepoint_sum_json(struct safepoint_sum sum)
{
	return json_pack("{so so so so}", "count", json_count(sum.count), "total_ms",
			 json_ms(sum.total_ns), "reaching_ms", json_ms(sum.reaching_ns), "max_ms",
			 json_ms(sum.count ? sum.max_ns : UNMEASURED));
}

static json_t *safepoints_json(const struct safepoint_figures *safepoints)
{
	if (!safepoints->all.count)
		return json_null();

	json_t *object = safepoint_sum_json(safepoints->all), *operations = json_array();
	ARRAY_FOR_EACH(operation, safepoints->operations) {
		json_t *entry = json_pack("{so}", "name", json_text(operation->name));

		json_object_update_new(entry, safepoint_sum_json(operation->sum));
		json_array_append_new(operations, entry);
	}
	json_put(object, "gc", safepoint_sum_json(safepoints->gc));
	json_put(object, "other", safepoint_sum_json(safepoints->other));
	json_put(object, "operations", operations);
	return object;
}

static json_t *json(const struct report_view *view)
{
	const struct figures *figures = view->figures;

	if (!measured(figures->stopped.total_ns))
		return json_null();
	return json_pack("{so so so sb so}", "total_ms", json_ms(figures->stopped.total_ns),
			 "max_ms", json_ms(figures->stopped.max_ns), "share",
			 json_number(figures_stopped_share(figures)), "well_above_pauses",
			 figures_stops_dominate(figures), "safepoints",
			 safepoints_json(&figures->safepoints));
}

const struct section_builder stopped_section = { .build = build, .json = json };
