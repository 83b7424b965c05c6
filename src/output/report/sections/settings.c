/* The GC settings that a process was started with. */
#include "base/json.h"
#include "output/report/sections.h"

static void build(struct section *section, const struct report_view *view)
{
	CLEANUP_FREE char *list = NULL;

	ARRAY_FOR_EACH(setting, view->figures->settings)
		sentence_add(&list, " %s", *setting);
	if (list)
		section_item(section, "Settings:%s", list);
}

/* Logs and older recordings do not have the settings, so none means unknown: null, not []. */
static json_t *json(const struct report_view *view)
{
	return view->figures->settings.count ? json_texts(&view->figures->settings) : json_null();
}

const struct section_builder settings_section = { .build = build, .json = json };
