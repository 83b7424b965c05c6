/* The tables of the heaviest lines, methods and labels of one weight type. */
#pragma once

#include "analysis/profile/profile.h"
#include "output/format/section.h"

struct top_rows {
	struct section *section;
	const struct profile *profile;
	enum weight_type weight;
	const struct amount *whole; /* What the shares are of; an array by weight type. */
	bool has_ties; /* Set once a table has rows that share a rank. */
};

void top_rows_add_lines(struct top_rows *top, size_t most);
void top_rows_add_methods(struct top_rows *top, size_t most);
void top_rows_add_methods_by_total(struct top_rows *top, size_t most);
/* As one sentence. */
void top_rows_add_labels(struct top_rows *top, size_t most);
