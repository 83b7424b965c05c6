/* Source files with each line's amount of one weight type beside it. */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"
#include "output/format/document.h"

struct annotated_file {
	const struct profile_file *file;
	char *local_path, *local_text; /* In place of a text that the recording lacks, or NULL. */
};

struct annotation {
	const struct summary *summary;
	struct profile_order order;
	int64_t context; /* Lines around each hot one; UNMEASURED for the whole file. */
	double threshold; /* In percent. */
	int64_t least_amount; /* A line or file with less is left out, as by the threshold. */
	ARRAY(struct annotated_file) files; /* Hottest first. */
};

/* Whether it has any of the weight, and reaches the threshold. */
bool annotation_counts(const struct annotation *annotation, const struct charge *charge);

/* Narrows it to the hottest lines of its files, of which there are at most that many. */
void annotation_keep_top(struct annotation *annotation, size_t count);

void annotation_print(struct document *document, const struct annotation *annotation);
json_t *annotation_json(const struct annotation *annotation);
