/* The parts of a profile that `report` and `annotate` share. */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"
#include "output/format/section.h"
#include "output/profile/amount.h"

/* A heading with the total of one weight type, and a table of what is not on source lines. */
void profile_build_rows(struct section *section, const struct summary *summary,
			enum weight_type weight);

/* For each weight type that was recorded: the rows, and the top lines, methods and labels. */
void profile_build(struct section *section, const struct summary *summary, bool details);
/* The same; null without samples. */
json_t *profile_json(const struct profile *profile);

json_t *profile_rows_json(const struct profile *profile, enum weight_type weight);
json_t *profile_line_json(const struct profile *profile, const struct profile_line *line,
			  enum weight_type weight);
