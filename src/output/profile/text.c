#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/format/table.h"
#include "output/profile/profile.h"

#define SHOWN_LINES 8
#define SHOWN_METHODS 5
#define LONGEST_PATH 40
/* After the first, a row with less than one part in this many is left to `annotate`. */
#define SMALLEST_ROW 100

struct label profile_label(int64_t amount, enum weight weight)
{
	return weight == WEIGHT_SAMPLES ? label_count(amount) : label_ms(amount);
}

static void add_share(struct table *table, const struct profile *profile, int64_t amount,
		      enum weight weight)
{
	table_label(table,
		    label_percent((double)amount / (double)profile_root(profile)->total[weight]));
}

void profile_print_rows(struct document *document, const struct summary *summary,
			enum weight weight)
{
	const struct profile *profile = summary_profile(summary);
	const int64_t *all = profile_root(profile)->total;
	int64_t paused_ns = summary_total(summary)->all.paused.wall_ns;
	struct table table = table_with("lrr", weight == WEIGHT_SAMPLES ? "Spent on|samples|share"
									: "Triggered by|ms|share");

	if (weight == WEIGHT_SAMPLES)
		document_title(document, "CPU by line: %s, for %s of CPU time.",
			       label_plural(all[weight], "sample", "samples").text,
			       label_duration(all[WEIGHT_CPU_NS]).text);
	else if (paused_ns - all[weight] > paused_ns / 1000)
		document_title(document, "GC by line: %s ms of pauses have a stack, out of %s ms.",
			       label_ms(all[weight]).text, label_ms(paused_ns).text);
	else
		document_title(document, "GC by line: %s ms of pauses.",
			       label_ms(all[weight]).text);
	if (profile_row(profile, ROW_LINES, weight) < all[weight]) {
		for (enum profile_row row = 0; row < ROW_COUNT; row++) {
			int64_t amount = profile_row(profile, row, weight);

			if (!amount)
				continue;
			table_cell(&table, "%s%s", profile_row_name(row),
				   row == ROW_INTERPRETED ? " (jruby -X+C gives it lines)" : "");
			table_label(&table, profile_label(amount, weight));
			add_share(&table, profile, amount, weight);
		}
	}
	table_print(document, &table);
}

/* A table would cut a long path at its end, which is the part that tells. */
static char *short_path(const char *path)
{
	const char *rest = path;

	while (strlen(rest) > LONGEST_PATH && strchr(rest + 1, '/'))
		rest = strchr(rest + 1, '/');
	return must_format("%s%s", rest == path ? "" : "...", rest);
}

static void add_line_cells(struct table *table, const void *item, enum weight weight)
{
	const struct profile_line *line = item;
	CLEANUP_FREE char *path = short_path(line->file->name);
	const char *mostly_in = NULL;

	ARRAY_FOR_EACH(leaf, line->leaves)
		if ((*leaf)->self[weight] > line->charge.self[weight] / 2)
			mostly_in = (*leaf)->method->name;
	table_cell(table, "%s:%" PRId64, path, line->number);
	table_cell(table, "%s%s%s", line->method->name, mostly_in ? ", mostly in " : "",
		   mostly_in ?: "");
}

static void add_method_cells(struct table *table, const void *item, enum weight)
{
	const struct profile_method *method = item;
	CLEANUP_FREE char *path = short_path(method->file->name);

	table_text(table, method->name);
	table_text(table, path);
}

static const struct top_list {
	enum profile_part part;
	size_t length;
	const char *headings;
	void (*add_cells)(struct table *table, const void *item, enum weight weight);
} top_lists[] = {
	{ PROFILE_LINES, SHOWN_LINES, "line|method", add_line_cells },
	{ PROFILE_METHODS, SHOWN_METHODS, "method|file", add_method_cells },
};

static void print_top(struct document *document, const struct profile *profile,
		      const struct top_list *list, enum weight weight)
{
	struct ranking ranking =
		profile_rank(profile, list->part, (struct profile_order){ .weight = weight });
	CLEANUP_FREE char *headings = must_format(
		"%s|self|total|%s", weight == WEIGHT_SAMPLES ? "Samples" : "GC ms", list->headings);
	struct table table = table_with("rrrll", headings);

	for (size_t i = 0; i < ranking.count && i < list->length; i++) {
		const struct charge *charge = ranking.items[i];

		if (charge->self[weight] <=
		    (i ? profile_root(profile)->total[weight] / SMALLEST_ROW : 0))
			break;
		table_label(&table, profile_label(charge->self[weight], weight));
		add_share(&table, profile, charge->self[weight], weight);
		add_share(&table, profile, charge->total[weight], weight);
		list->add_cells(&table, charge, weight);
	}
	table_print(document, &table);
	free(ranking.items);
}

void profile_print(struct document *document, const struct summary *summary)
{
	const struct profile *profile = summary_profile(summary);

	for (enum weight weight = WEIGHT_SAMPLES; weight <= WEIGHT_GC_NS; weight++) {
		if (!profile_root(profile)->total[weight])
			continue;
		profile_print_rows(document, summary, weight);
		for (size_t i = 0; i < ARRAY_SIZE(top_lists); i++)
			print_top(document, profile, &top_lists[i], weight);
	}
}
