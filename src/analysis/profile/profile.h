/*
 * Samples of all processes, merged into one call tree and charged to files, lines and methods.
 *
 * `self` goes to the innermost source frame that has a line, so C and the runtime's own code are
 * charged to the line that called them. `total` includes callees, and counts a recursive stack
 * once. With an application's folder, `self` goes to the innermost line in that folder instead.
 */
#pragma once

#include "model/sink.h"

struct amount {
	int64_t samples;
	int64_t weight; /* In the unit of its weight type. */
	double squares; /* The sum of the squares of what each sample adds to amount_shown. */
};

/* Of an array by weight type, the figure that reports show: the samples or the weight. */
static inline int64_t amount_shown(const struct amount *amounts, enum weight_type type)
{
	return weight_types[type].counts_samples ? amounts[type].samples : amounts[type].weight;
}

/* What a sample was spent on. Every sample is in exactly one of these rows. */
enum profile_row {
	ROW_LINES,
	ROW_NO_LINE,
	ROW_GC,
	ROW_JIT,
	ROW_NATIVE,
	ROW_FAILED,
	ROW_INTERPRETED,
	ROW_OUTSIDE_APP, /* On a line, but no line of the application called it. */
	ROW_COUNT,
};

/* The first member of a file, a method, a line and a label. */
struct charge {
	struct amount self[WEIGHT_TYPE_COUNT], total[WEIGHT_TYPE_COUNT];
	size_t serial; /* From 1 within its kind, in order of appearance. */
	size_t open_calls; /* Used while totals are added up. */
};

struct profile_file {
	struct charge charge;
	char *name;
	char *text; /* NULL if the recording does not have it. */
	ARRAY(struct profile_line *) lines; /* By number. */
	bool is_app;
};

struct profile_method {
	struct charge charge;
	enum frame_type type;
	char *name;
	struct profile_file *file; /* Or NULL. */
};

/* All samples with one label, such as the objects of one class. Its self and total are equal. */
struct profile_label {
	struct charge charge;
	char *name;
};

/*
 * The part of a line's self that was spent in one method of the runtime; or, for a line of the
 * application, in and below one method of a library.
 */
struct profile_leaf {
	const struct profile_method *method;
	struct amount self[WEIGHT_TYPE_COUNT];
};

struct profile_line {
	struct charge charge;
	struct profile_file *file;
	int64_t number;
	const struct profile_method *method; /* A line may hold several: the first that was seen. */
	ARRAY(struct profile_leaf *) leaves;
};

/*
 * A method at a line, by one path from the root. Here `self` is what ended in this very node.
 * Samples of the rows from ROW_GC on end in a runtime method named after the row, in brackets.
 */
struct profile_node {
	struct profile_node *caller, *first_callee, *next_sibling;
	struct profile_method *method; /* NULL at the root. */
	struct profile_line *line; /* NULL unless it is a source frame with a line. */
	const struct profile_node *charged_to; /* The node whose line gets its self, or NULL. */
	const struct profile_node *app_node; /* The innermost on a line of the application. */
	const struct profile_node *via; /* The outermost below that with a line, or NULL. */
	struct amount self[WEIGHT_TYPE_COUNT], total[WEIGHT_TYPE_COUNT];
};

enum profile_part {
	PROFILE_FILES,
	PROFILE_METHODS,
	PROFILE_LINES,
	PROFILE_LABELS,
	PROFILE_PART_COUNT
};

/* What to rank by. */
struct profile_order {
	enum weight_type weight;
	bool total;
};

/* Of struct profile_file, profile_method, profile_line or profile_label. Free `items`. */
struct ranking {
	const void **items;
	size_t count;
};

struct profile;

struct profile *profile_create(void);
void profile_destroy(struct profile *profile);

struct sink profile_sink(struct profile *profile);

/*
 * Names the application's folder; APP_EVERYTHING for none. Unless this is called, the root of a
 * Rails application is used if the samples show one.
 */
void profile_set_app(struct profile *profile, const char *folder);

/* Call it once, after the last event and before any of the following. */
void profile_finish(struct profile *profile);

/* Its total is that of all samples. */
const struct profile_node *profile_root(const struct profile *profile);
/* The amount of all samples, as amount_shown gives it. 0 if that type was not recorded. */
int64_t profile_total(const struct profile *profile, enum weight_type weight);
/* The folder to whose lines that weight is charged; NULL if there is none, or it has no samples. */
const char *profile_app(const struct profile *profile, enum weight_type weight);
/* The samples of one row, by weight type. */
const struct amount *profile_row_amounts(const struct profile *profile, enum profile_row row);
bool profile_is_empty(const struct profile *profile);
int64_t profile_row(const struct profile *profile, enum profile_row row, enum weight_type weight);
const char *profile_row_name(enum profile_row row);

/* Heaviest first, without those that no stack of that weight passes through. */
struct ranking profile_rank(const struct profile *profile, enum profile_part part,
			    struct profile_order order);

/* The methods by total, without those that pass nearly all of it on to one other. */
struct ranking profile_rank_branches(const struct profile *profile, enum weight_type weight);

/* The leaf that has over half of the line's self, or NULL. */
const struct profile_method *profile_line_mostly(const struct profile_line *line,
						 enum weight_type weight);

static inline int64_t charge_amount(const struct charge *charge, struct profile_order order)
{
	return amount_shown(order.total ? charge->total : charge->self, order.weight);
}
