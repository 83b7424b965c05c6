/*
 * The sections of a report. Each is a file in sections/ that defines a struct section_builder, and
 * a row in the table in sections.c. Text, Markdown, JSON and the page all go by that table.
 */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"
#include "output/format/section.h"

/* What a section is built from. */
struct report_view {
	const struct summary *summary;
	const struct figures *figures; /* The total, or one process. */
	bool details; /* There is room for every row of a table. */
};

/* Either may be NULL. A section with nothing to say adds no blocks, and its JSON is null. */
struct section_builder {
	void (*build)(struct section *section, const struct report_view *view);
	json_t *(*json)(const struct report_view *view);
};

struct section_row {
	const struct section_builder *builder;
	/* Of its card on the page. A row without an id goes on in the card of the row before it. */
	const char *id, *title;
	const char *json_key; /* Needed if the builder has `json`. */
	/* Its key is at the top of the JSON. Otherwise it is in "total" and in each of "processes".
	 */
	bool whole_report;
	bool above_charts; /* It is at the top of the page's first tab. */
	bool details_only; /* A summary in text or Markdown leaves it out. */
};

/* In the order of the text report. The last row has no builder. */
extern const struct section_row section_rows[];

/* Adds the row's blocks, unless this view leaves it out. */
void section_row_build(const struct section_row *row, struct section *section,
		       const struct report_view *view);

/* Adds the keys of the rows that are about the whole report, or of all the others. */
void section_rows_put_json(json_t *object, const struct report_view *view, bool whole_report);

/* Whether the figures are a total over more than one process. */
bool report_view_has_several(const struct report_view *view);

/*
 * The program's title, runtime and times; or that nothing was measured. It comes before the rows.
 */
void report_build_heading(struct section *section, const struct summary *summary);

/* Whether the true minimum mutator utilisation may be lower, because some pause time was not seen.
 */
bool report_utilisation_is_bound(const struct figures *figures);

/* Parts of the JSON that several sections have. */
void report_put_times(json_t *object, const struct gc_sum *kind, struct percentiles percentiles);
json_t *report_time_json(int64_t epoch_ns, int64_t ns);
json_t *report_mean_ms_json(int64_t total_ns, int64_t count);
