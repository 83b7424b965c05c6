/* The heaviest lines and methods of a recording that has samples. */
#include "base/json.h"
#include "output/profile/profile.h"
#include "output/report/sections.h"

static void build(struct section *section, const struct report_view *view)
{
	profile_build(section, view->summary, view->details);
}

static json_t *json(const struct report_view *view)
{
	return profile_json(summary_profile(view->summary));
}

const struct section_builder top_lines_section = { .build = build, .json = json };
