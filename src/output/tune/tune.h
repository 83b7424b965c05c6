/* What `tune` found, in each format. */
#pragma once

#include <jansson.h>

#include "compare/tuning.h"
#include "output/format/document.h"

void tuning_print(struct document *document, const struct tuning *tuning);
void tuning_print_page(FILE *out, const struct tuning *tuning);
/* The candidates alone. */
void tuning_print_csv(FILE *out, const struct tuning *tuning);
json_t *tuning_json(const struct tuning *tuning);

/* What the formats share. */
void tuning_build_summary(struct section *section, const struct tuning *tuning);
void tuning_build_candidates(struct section *section, const struct tuning *tuning);
void tuning_build_proof(struct section *section, const struct tuning *tuning);
void tuning_build_notes(struct section *section, const struct tuning *tuning);
void tuning_notes(const struct tuning *tuning, struct strings *notes);
/* The trials by gain, with those that failed last. The caller frees the array. */
const struct trial **tuning_ranking(const struct tuning *tuning);
/* As in "1.5 times less pause time". */
const char *tuning_goal_words(const struct tuning *tuning);
