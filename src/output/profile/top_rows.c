#include "output/profile/top_rows.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/profile/app.h"
#include "analysis/profile/sampling_error.h"
#include "output/profile/amount.h"

#define LONGEST_PATH 34
#define LONGEST_NAME 32
/* After the first, a row with less than one part in this many is left to `annotate`. */
#define SMALLEST_ROW 100

struct top_list {
	const char *headings;
	bool by_total;
	void (*add_cells)(struct table *table, const struct top_rows *top, const void *item);
};

/* Drops leading folders. A table would cut the end of a long path, which names the file. */
static char *short_path(const struct top_rows *top, const struct profile_file *file)
{
	const char *app = profile_app(top->profile, top->weight), *path = file->name;
	const char *below = app && file->is_app ? path_below(path, app) : NULL;

	if (below)
		path = below + 1;

	const char *rest = path;
	while (strlen(rest) > LONGEST_PATH && strchr(rest + 1, '/'))
		rest = strchr(rest + 1, '/');
	return must_format("%s%s", rest == path ? "" : "...", rest);
}

/* A table would cut off the method, so a long name loses its inner modules: "Outer...#method". */
static char *short_name(const char *name)
{
	const char *inner = strstr(name, "::"), *method = inner ? strpbrk(inner, "#.") : NULL;

	if (!method || strlen(name) <= LONGEST_NAME)
		return must_strdup(name);
	return must_format("%.*s...%s", (int)(inner - name), name, method + (*method == '.'));
}

static void add_line_cells(struct table *table, const struct top_rows *top, const void *item)
{
	const struct profile_line *line = item;
	CLEANUP_FREE char *path = short_path(top, line->file);
	const struct profile_method *mostly = profile_line_mostly(line, top->weight);
	CLEANUP_FREE char *own_name = short_name(line->method->name);
	CLEANUP_FREE char *mostly_name = mostly ? short_name(mostly->name) : NULL;

	table_cell(table, "%s:%" PRId64, path, line->number)->stays_whole = true;
	if (profile_app(top->profile, top->weight))
		table_text(table, mostly_name);
	else
		table_cell(table, "%s%s%s", own_name, mostly ? ", mostly in " : "",
			   mostly_name ?: "");
}

static void add_method_cells(struct table *table, const struct top_rows *top, const void *item)
{
	const struct profile_method *method = item;
	CLEANUP_FREE char *path = short_path(top, method->file);
	CLEANUP_FREE char *name = short_name(method->name);

	struct cell *cell = table_text(table, name);
	cell->stays_whole = true;
	cell->terminal_width = LONGEST_NAME + 2;
	table_text(table, path);
}

/* "Samples", "GC ms", "Objects". */
static struct label amount_heading(enum weight_type weight)
{
	if (amount_style(weight) == AMOUNT_SAMPLES)
		return label_format("Samples");
	return label_format("%s%s", weight_types[weight].title,
			    amount_style(weight) == AMOUNT_MS ? " ms" : "");
}

static struct label share_label(const struct top_rows *top, const struct amount *amounts)
{
	return label_percent((double)amount_shown(amounts, top->weight) /
			     (double)amount_shown(top->whole, top->weight));
}

static struct label error_label(const struct top_rows *top, const struct amount *amounts)
{
	double points = 100 * share_error(amounts, top->whole, top->weight);

	return label_format("±%.1f", points > 0 && points < 0.1 ? 0.1 : points);
}

static const struct amount *ranked_amounts(const struct top_list *list, const void *item)
{
	const struct charge *charge = item;

	return list->by_total ? charge->total : charge->self;
}

/* The end of the rows that cannot be told from the row at `first`. */
static size_t end_of_tie(const struct top_rows *top, const struct top_list *list,
			 const struct ranking *ranking, size_t first)
{
	size_t end = first + 1;

	for (; end < ranking->count; end++) {
		const struct amount *next = ranked_amounts(list, ranking->items[end]);

		if (!amount_shown(next, top->weight) ||
		    amounts_differ(ranked_amounts(list, ranking->items[first]), next, top->weight))
			break;
	}
	return end;
}

/* Frees the ranking. */
static void add_table(struct top_rows *top, const struct top_list *list, struct ranking ranking,
		      size_t most)
{
	CLEANUP_FREE char *headings = must_format(
		"#|%s|%s|%s", amount_heading(top->weight).text,
		list->by_total ? "total|error|self" : "self|error|total", list->headings);
	struct table table = table_with("lrrrrll", headings);
	size_t tie_start = 0, tie_end = 0;

	for (size_t i = 0; i < ranking.count && i < most; i++) {
		const struct charge *charge = ranking.items[i];
		const struct amount *ranked = ranked_amounts(list, charge);

		if (amount_shown(ranked, top->weight) <=
		    (i ? amount_shown(top->whole, top->weight) / SMALLEST_ROW : 0))
			break;
		/* A sample or two say nothing about a share. */
		if (i && (double)amount_shown(ranked, top->weight) <
				 share_error(ranked, top->whole, top->weight) *
					 (double)amount_shown(top->whole, top->weight))
			break;
		if (i == tie_end) {
			tie_start = i;
			tie_end = end_of_tie(top, list, &ranking, i);
		}
		top->has_ties |= tie_end > tie_start + 1;
		table_cell(&table, "%zu%s", tie_start + 1, tie_end > tie_start + 1 ? "=" : "");
		table_label(&table, amount_label(amount_shown(ranked, top->weight), top->weight));
		table_label(&table, share_label(top, ranked));
		table_label(&table, error_label(top, ranked));
		table_label(&table,
			    share_label(top, list->by_total ? charge->self : charge->total));
		list->add_cells(&table, top, charge);
	}
	section_table(top->section, &table);
	free(ranking.items);
}

static struct ranking by_self(const struct top_rows *top, enum profile_part part)
{
	return profile_rank(top->profile, part, (struct profile_order){ .weight = top->weight });
}

void top_rows_add_lines(struct top_rows *top, size_t most)
{
	const char *headings =
		profile_app(top->profile, top->weight) ? "line|mostly via" : "line|method";

	add_table(top, &(struct top_list){ headings, false, add_line_cells },
		  by_self(top, PROFILE_LINES), most);
}

void top_rows_add_methods(struct top_rows *top, size_t most)
{
	add_table(top, &(struct top_list){ "method|file", false, add_method_cells },
		  by_self(top, PROFILE_METHODS), most);
}

void top_rows_add_methods_by_total(struct top_rows *top, size_t most)
{
	add_table(top, &(struct top_list){ "method, by total|file", true, add_method_cells },
		  profile_rank_branches(top->profile, top->weight), most);
}

void top_rows_add_labels(struct top_rows *top, size_t most)
{
	struct ranking ranking = by_self(top, PROFILE_LABELS);
	CLEANUP_FREE char *list = NULL;

	for (size_t i = 0; i < ranking.count && i < most; i++) {
		const struct profile_label *label = ranking.items[i];

		if (i && amount_shown(label->charge.self, top->weight) <=
				 amount_shown(top->whole, top->weight) / SMALLEST_ROW)
			break;
		sentence_add(&list, "%s%s %s %s", i ? ", " : "", label->name,
			     share_label(top, label->charge.self).text,
			     error_label(top, label->charge.self).text);
	}
	if (list)
		section_item(top->section, "By %s: %s.", weight_types[top->weight].label_name,
			     list);
	free(ranking.items);
}
