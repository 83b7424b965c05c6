/* The holders or bands that are worth showing, in order. No object is in two rows. */
#pragma once

#include "analysis/heap/holders.h"

#define HEAP_ROW_CLASSES 5

struct heap_class_share {
	const char *name;
	struct heap_amount amount, growth;
};

struct heap_row {
	char *path;
	const char *class_name; /* Of the object at the path; NULL if there is no one object. */
	bool shared;
	bool partial; /* It also retains what other rows have. */
	struct heap_amount amount, growth;
	int64_t last_bytes; /* Only a band has it. Its amount is from the largest sample. */
	struct heap_class_share classes[HEAP_ROW_CLASSES];
	size_t class_count;
};

/* Points into either the holders or the bands, which must outlive it. Call heap_ranking_deinit. */
struct heap_ranking {
	const struct holders *holders;
	const struct heap_bands *bands;
	bool has_growth; /* Then the rows are in order of growth, and otherwise of size. */
	struct heap_amount total, growth;
	ARRAY(struct heap_row) rows;
};

struct heap_ranking heap_rank_holders(const struct holders *holders);
struct heap_ranking heap_rank_bands(const struct heap_bands *bands);
void heap_ranking_sort(struct heap_ranking *ranking);
void heap_ranking_deinit(struct heap_ranking *ranking);
