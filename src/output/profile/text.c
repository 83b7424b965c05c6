#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/profile/profile.h"

#define SHOWN_LINES 8
#define SHOWN_METHODS 5
#define SHOWN_LABELS 5
#define LONGEST_PATH 40
/* After the first, a row with less than one part in this many is left to `annotate`. */
#define SMALLEST_ROW 100

static void add_share(struct table *table, const struct profile *profile, int64_t amount,
		      enum weight_type weight)
{
	table_label(table, label_percent((double)amount / (double)profile_total(profile, weight)));
}

static void add_heading(struct section *section, const struct summary *summary,
			enum weight_type weight)
{
	const struct weight_description *type = &weight_types[weight];
	const struct profile *profile = summary_profile(summary);
	int64_t all = profile_total(profile, weight);
	int64_t paused_ns = summary_total(summary)->all.paused.wall_ns;
	CLEANUP_FREE char *line =
		must_format("%s by line: %s", type->title, amount_with_unit(all, weight).text);

	if (amount_style(weight) == AMOUNT_SAMPLES)
		sentence_add(&line, ", for %s",
			     label_duration(profile_root(profile)->total[weight].weight).text);
	if (amount_style(weight) != AMOUNT_COUNT)
		sentence_add(&line, " of %s", type->noun);
	/* Pause time is the one weight whose true total we know without sampling. */
	if (weight == WEIGHT_TYPE_GC && paused_ns - all > paused_ns / 1000)
		sentence_add(&line, " have a stack, out of %s ms", label_ms(paused_ns).text);
	if (type->is_snapshot)
		sentence_add(&line, ", in the latest snapshot%s",
			     summary_process_count(summary) > 1 ? " of each process" : "");
	section_heading(section, "%s.", line);
}

void profile_build_rows(struct section *section, const struct summary *summary,
			enum weight_type weight)
{
	const struct profile *profile = summary_profile(summary);
	CLEANUP_FREE char *headings = must_format(
		"%s|%s|share", weight_types[weight].counts_samples ? "Spent on" : "Charged to",
		amount_unit(weight));
	struct table table = table_with("lrr", headings);

	add_heading(section, summary, weight);
	if (profile_row(profile, ROW_LINES, weight) < profile_total(profile, weight)) {
		for (enum profile_row row = 0; row < ROW_COUNT; row++) {
			int64_t amount = profile_row(profile, row, weight);

			if (!amount)
				continue;
			table_cell(&table, "%s%s", profile_row_name(row),
				   row == ROW_INTERPRETED ? " (jruby -X+C gives it lines)" : "");
			table_label(&table, amount_label(amount, weight));
			add_share(&table, profile, amount, weight);
		}
	}
	section_table(section, &table);
}

/* Drops leading folders. A table would cut the end of a long path, which names the file. */
static char *short_path(const char *path)
{
	const char *rest = path;

	while (strlen(rest) > LONGEST_PATH && strchr(rest + 1, '/'))
		rest = strchr(rest + 1, '/');
	return must_format("%s%s", rest == path ? "" : "...", rest);
}

static void add_line_cells(struct table *table, const void *item, enum weight_type weight)
{
	const struct profile_line *line = item;
	CLEANUP_FREE char *path = short_path(line->file->name);
	const char *mostly_in = NULL;

	ARRAY_FOR_EACH(leaf, line->leaves)
		if (amount_shown((*leaf)->self, weight) >
		    amount_shown(line->charge.self, weight) / 2)
			mostly_in = (*leaf)->method->name;
	table_cell(table, "%s:%" PRId64, path, line->number);
	table_cell(table, "%s%s%s", line->method->name, mostly_in ? ", mostly in " : "",
		   mostly_in ?: "");
}

static void add_method_cells(struct table *table, const void *item, enum weight_type)
{
	const struct profile_method *method = item;
	CLEANUP_FREE char *path = short_path(method->file->name);

	table_text(table, method->name);
	table_text(table, path);
}

static void add_label_cells(struct table *table, const void *item, enum weight_type)
{
	table_text(table, ((const struct profile_label *)item)->name);
	table_text(table, NULL);
}

/* "Samples", "GC ms", "Objects". */
static struct label amount_heading(enum weight_type weight)
{
	if (amount_style(weight) == AMOUNT_SAMPLES)
		return label_format("Samples");
	return label_format("%s%s", weight_types[weight].title,
			    amount_style(weight) == AMOUNT_MS ? " ms" : "");
}

static const struct top_list {
	enum profile_part part;
	size_t length;
	const char *headings;
	void (*add_cells)(struct table *table, const void *item, enum weight_type weight);
} top_lists[] = {
	{ PROFILE_LINES, SHOWN_LINES, "line|method", add_line_cells },
	{ PROFILE_METHODS, SHOWN_METHODS, "method|file", add_method_cells },
};

static void add_top(struct section *section, const struct profile *profile,
		    const struct top_list *list, enum weight_type weight)
{
	struct ranking ranking =
		profile_rank(profile, list->part, (struct profile_order){ .weight = weight });
	CLEANUP_FREE char *headings =
		must_format("%s|self|total|%s", amount_heading(weight).text, list->headings);
	struct table table = table_with("rrrll", headings);

	for (size_t i = 0; i < ranking.count && i < list->length; i++) {
		const struct charge *charge = ranking.items[i];

		if (amount_shown(charge->self, weight) <=
		    (i ? profile_total(profile, weight) / SMALLEST_ROW : 0))
			break;
		table_label(&table, amount_label(amount_shown(charge->self, weight), weight));
		add_share(&table, profile, amount_shown(charge->self, weight), weight);
		if (list->part == PROFILE_LABELS)
			table_text(&table, NULL);
		else
			add_share(&table, profile, amount_shown(charge->total, weight), weight);
		list->add_cells(&table, charge, weight);
	}
	section_table(section, &table);
	free(ranking.items);
}

void profile_build(struct section *section, const struct summary *summary)
{
	const struct profile *profile = summary_profile(summary);

	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++) {
		const char *label_name = weight_types[weight].label_name;

		if (!profile_total(profile, weight) || weight_types[weight].is_native)
			continue;
		profile_build_rows(section, summary, weight);
		for (size_t i = 0; i < ARRAY_SIZE(top_lists); i++)
			add_top(section, profile, &top_lists[i], weight);
		if (label_name)
			add_top(section, profile,
				&(struct top_list){ PROFILE_LABELS, SHOWN_LABELS,
						    label_format("%s|", label_name).text,
						    add_label_cells },
				weight);
	}
}
