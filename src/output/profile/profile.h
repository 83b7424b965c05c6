/* The parts of a profile that `report` and `annotate` share. */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"
#include "output/format/document.h"

/* What all samples were spent on, and how much of GC's time has a stack. */
void profile_print_rows(struct document *document, const struct summary *summary,
			enum weight weight);

/* For CPU and for GC: the rows, and the top lines and methods. Nothing without samples. */
void profile_print(struct document *document, const struct summary *summary);
/* The same; null without samples. */
json_t *profile_json(const struct profile *profile);

/* Samples, or milliseconds. */
struct label profile_label(int64_t amount, enum weight weight);
json_t *profile_amount_json(int64_t amount, enum weight weight);

json_t *profile_rows_json(const struct profile *profile, enum weight weight);
json_t *profile_line_json(const struct profile_line *line, enum weight weight);
