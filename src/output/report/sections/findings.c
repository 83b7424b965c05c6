/* What is wrong, and what to do about it. */
#include "output/findings/findings.h"

#include <inttypes.h>

#include "base/json.h"
#include "output/report/sections.h"

/* So that a summary fits one screen. The others are named by their titles. */
#define TOLD_IN_FULL 2

static void add_finding(struct section *section, const struct report_view *view,
			const struct finding *finding, bool in_full)
{
	static const char *const tags[] = { "", "MEDIUM: ", "HIGH: " };
	CLEANUP_FREE char *text = must_format("%s%s", tags[finding->severity], finding->title);

	if (report_view_has_several(view) && measured(finding->pid) && finding->process_count > 1)
		sentence_add(&text, " In %zu processes; these figures are of pid %" PRId64 ".",
			     finding->process_count, finding->pid);
	else if (report_view_has_several(view) && measured(finding->pid))
		sentence_add(&text, " In pid %" PRId64 ".", finding->pid);
	if (in_full)
		section_item(section, "%s %s %s%s", text, finding->evidence,
			     finding->severity > SEVERITY_INFO ? "Next: " : "", finding->advice);
	else
		section_item(section, "%s%s See --details.", tags[finding->severity],
			     finding->title);
}

static void build(struct section *section, const struct report_view *view)
{
	CLEANUP(findings_deinit) struct findings findings = findings_find(view->summary);

	for (size_t i = 0; i < findings.count; i++)
		add_finding(section, view, &findings.items[i], view->details || i < TOLD_IN_FULL);
}

static json_t *json(const struct report_view *view)
{
	CLEANUP(findings_deinit) struct findings findings = findings_find(view->summary);
	json_t *array = json_array();

	ARRAY_FOR_EACH(finding, findings) {
		json_t *object = json_pack("{ss ss}", "code", finding->code, "severity",
					   severity_name(finding->severity));

		json_put(object, "title", json_text(finding->title));
		json_put(object, "evidence", json_text(finding->evidence));
		json_put(object, "advice", json_text(finding->advice));
		json_put(object, "settings", json_texts(&finding->settings));
		json_put(object, "most_gain", json_number(finding->cost));
		json_put(object, "pid", json_count(finding->pid));
		json_put(object, "processes", json_count((int64_t)finding->process_count));
		json_array_append_new(array, object);
	}
	return array;
}

const struct section_builder findings_section = { .build = build, .json = json };
