#include "output/profile/annotate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "output/profile/profile.h"
#include "output/report/report.h"

#define ANNOTATION_FORMAT 1
#define TAB_WIDTH 8
#define HOT_PERCENT 5
#define WARM_PERCENT 0.5
#define LONG_LISTING_LINES 2000
#define RED "\033[31m"
#define YELLOW "\033[33m"

static double percent_of(const struct annotation *annotation, int64_t amount)
{
	int64_t all = profile_total(summary_profile(annotation->summary), annotation->order.weight);

	return 100 * (double)amount / (double)all;
}

static bool reaches_threshold(const struct annotation *annotation, int64_t amount)
{
	return percent_of(annotation, amount) >= annotation->threshold &&
	       amount >= annotation->least_amount;
}

bool annotation_counts(const struct annotation *annotation, const struct charge *charge)
{
	int64_t amount = charge_amount(charge, annotation->order);

	return amount && reaches_threshold(annotation, amount);
}

static int heaviest_first(const void *a, const void *b)
{
	return (*(const int64_t *)a < *(const int64_t *)b) -
	       (*(const int64_t *)a > *(const int64_t *)b);
}

void annotation_keep_top(struct annotation *annotation, size_t count)
{
	ARRAY(int64_t) amounts = { 0 };

	ARRAY_FOR_EACH(entry, annotation->files)
		ARRAY_FOR_EACH(line, entry->file->lines)
			*ARRAY_PUSH(amounts) = charge_amount(&(*line)->charge, annotation->order);
	annotation->least_amount = 1;
	if (amounts.count > count) {
		qsort(amounts.items, amounts.count, sizeof(*amounts.items), heaviest_first);
		/* Equal lines are in or out together; but the hottest are always in. */
		annotation->least_amount =
			measure_max(1, measure_min(amounts.items[0], amounts.items[count] + 1));
	}
	free(amounts.items);
}

static bool is_shown(const struct annotation *annotation, const struct profile_file *file)
{
	if (!measured(annotation->context))
		return annotation_counts(annotation, &file->charge);
	ARRAY_FOR_EACH(line, file->lines)
		if (annotation_counts(annotation, &(*line)->charge))
			return true;
	return false;
}

static int64_t count_listed_lines(const struct annotation *annotation)
{
	int64_t count = 0;

	ARRAY_FOR_EACH(entry, annotation->files) {
		const char *text = entry->file->text ?: entry->local_text;

		for (text = is_shown(annotation, entry->file) ? text : NULL; text && *text; text++)
			count += *text == '\n';
	}
	return count;
}

static void add_ways_to_read(struct section *section, const struct annotation *annotation)
{
	const char *app =
		profile_app(summary_profile(annotation->summary), annotation->order.weight);
	int64_t listed = measured(annotation->context) ? 0 : count_listed_lines(annotation);

	if (app)
		section_item(section,
			     "What gems and libraries cost is charged to the line in %s that "
			     "called them.",
			     app);
	if (listed > LONG_LISTING_LINES)
		section_item(section, "%s lines follow. `--top 20` shows only the hottest%s.",
			     label_count(listed).text,
			     app ? "" : ", and `--app FOLDER` only your own");
}

static void print_columns(FILE *out, const struct annotation *annotation, int64_t amount)
{
	double percent = percent_of(annotation, amount);

	if (!amount) {
		fprintf(out, "%6s %7s :", "", "");
		return;
	}
	fprintf(out, "%6s", amount_short(amount, annotation->order.weight).text);
	if (percent < 0.001)
		fprintf(out, " %7.1e :", percent);
	else
		fprintf(out, " %7.*f :", percent < 99.99995 ? 4 : 3, percent);
}

static void print_source(FILE *out, const char *text, size_t size)
{
	CLEANUP_FREE char *line = must(strndup(text, size - (size && text[size - 1] == '\r')));
	size_t column = 0;

	for (char *rest = line; rest;) {
		CLEANUP_FREE char *piece = text_printable(strsep(&rest, "\t"));

		column += text_width(piece);
		size_t padding = rest ? TAB_WIDTH - column % TAB_WIDTH : 0;
		fprintf(out, "%s%*s", piece, (int)padding, "");
		column += padding;
	}
}

static void print_line(const struct document *document, const struct annotation *annotation,
		       int64_t amount, const char *text, size_t size)
{
	double percent = percent_of(annotation, amount);
	bool coloured = document->colour && percent >= WARM_PERCENT;

	if (coloured)
		fputs(percent >= HOT_PERCENT ? RED : YELLOW, document->out);
	print_columns(document->out, annotation, amount);
	print_source(document->out, text, size);
	fputs(coloured ? TERMINAL_PLAIN "\n" : "\n", document->out);
}

/* Call it with ascending line numbers: *anchor is an index in file->lines that only goes up. */
static bool is_in_context(const struct annotation *annotation, const struct profile_file *file,
			  int64_t number, size_t *anchor)
{
	if (!measured(annotation->context))
		return true;
	for (; *anchor < file->lines.count; ++*anchor) {
		const struct profile_line *line = file->lines.items[*anchor];

		if (line->number >= number - annotation->context &&
		    annotation_counts(annotation, &line->charge))
			return line->number <= number + annotation->context;
	}
	return false;
}

/* Returns how many of the file's sampled lines the text reaches. */
static size_t print_text(const struct document *document, const struct annotation *annotation,
			 const struct profile_file *file, const char *text)
{
	size_t next = 0, anchor = 0;
	int64_t last_shown = 0;

	for (int64_t number = 1; *text; number++) {
		size_t size = strcspn(text, "\n");
		int64_t amount = 0;

		if (next < file->lines.count && file->lines.items[next]->number == number)
			amount = charge_amount(&file->lines.items[next++]->charge,
					       annotation->order);
		if (is_in_context(annotation, file, number, &anchor)) {
			if (last_shown != number - 1)
				fprintf(document->out, "-- line %" PRId64 " --\n", number);
			print_line(document, annotation, amount, text, size);
			last_shown = number;
		}
		text += size + (text[size] == '\n');
	}
	return next;
}

static void print_file(struct document *document, const struct annotation *annotation,
		       const struct annotated_file *entry)
{
	const struct profile_file *file = entry->file;
	const char *text = file->text ?: entry->local_text;
	int64_t amount = charge_amount(&file->charge, annotation->order);
	struct section section = { 0 };

	section_heading(&section, "%s: %s (%s)%s", file->name,
			amount_with_unit(amount, annotation->order.weight).text,
			label_percent(percent_of(annotation, amount) / 100).text,
			text ? "" : ", no source");
	if (entry->local_text)
		section_paragraph(&section, "The text is that of %s, which may have changed.",
				  entry->local_path);
	document_print(document, &section);
	fputc('\n', document->out);
	for (size_t i = text ? print_text(document, annotation, file, text) : 0;
	     i < file->lines.count; i++) {
		const struct profile_line *line = file->lines.items[i];

		if (!annotation_counts(annotation, &line->charge))
			continue;
		CLEANUP_FREE char *place =
			must_format("line %" PRId64 "%s, in %s", line->number,
				    text ? " (past the end of the text)" : "", line->method->name);
		print_line(document, annotation, charge_amount(&line->charge, annotation->order),
			   place, strlen(place));
	}
}

void annotation_print(struct document *document, const struct annotation *annotation)
{
	CLEANUP(strings_clear) struct strings notes = { 0 };
	struct section section = { 0 };
	bool any_shown = false;

	profile_build_rows(&section, annotation->summary, annotation->order.weight);
	section_item(&section, "Beside each line: %s, and their percentage%s.",
		     weight_types[annotation->order.weight].meaning,
		     annotation->order.total ? ". Each line includes what it calls" : "");
	add_ways_to_read(&section, annotation);
	report_notes(annotation->summary, &notes);
	ARRAY_FOR_EACH(note, notes)
		section_item(&section, "%s", *note);
	document_print(document, &section);
	ARRAY_FOR_EACH(entry, annotation->files) {
		if (!is_shown(annotation, entry->file))
			continue;
		print_file(document, annotation, entry);
		any_shown = true;
	}
	if (!any_shown)
		section_paragraph(&section, "No file has enough to show%s.",
				  annotation->order.total ? "" : "; --total includes callees");
	document_print(document, &section);
}

static json_t *lines_json(const struct annotation *annotation)
{
	const struct profile *profile = summary_profile(annotation->summary);
	struct ranking ranking = profile_rank(profile, PROFILE_LINES, annotation->order);
	json_t *lines = json_array();
	size_t highest = 0;

	ARRAY_FOR_EACH(entry, annotation->files)
		if (entry->file->charge.serial > highest)
			highest = entry->file->charge.serial;
	CLEANUP_FREE bool *chosen = must_calloc(highest + 1, sizeof(bool));
	ARRAY_FOR_EACH(entry, annotation->files)
		chosen[entry->file->charge.serial] = true;

	ARRAY_FOR_EACH(item, ranking) {
		const struct profile_line *line = *item;

		if (line->file->charge.serial <= highest && chosen[line->file->charge.serial] &&
		    reaches_threshold(annotation, charge_amount(&line->charge, annotation->order)))
			json_array_append_new(
				lines, profile_line_json(profile, line, annotation->order.weight));
	}
	free(ranking.items);
	return lines;
}

/* "samples", which is 0 without any; then "gc_ms" and the other types, which are null. */
static void put_totals(json_t *object, const struct profile *profile)
{
	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++) {
		int64_t all = profile_total(profile, weight);
		struct label key = label_format("%s%s", weight_types[weight].name,
						amount_style(weight) == AMOUNT_MS ? "_ms" : "");

		if (weight == WEIGHT_TYPE_CPU)
			json_put(object, "samples", json_count(all));
		else
			json_put(object, key.text, amount_json(all ?: UNMEASURED, weight));
	}
}

json_t *annotation_json(const struct annotation *annotation)
{
	const struct profile *profile = summary_profile(annotation->summary);
	CLEANUP(strings_clear) struct strings notes = { 0 };
	json_t *object = json_pack("{si ss}", "format", ANNOTATION_FORMAT, "by",
				   weight_types[annotation->order.weight].name);

	report_notes(annotation->summary, &notes);
	put_totals(object, profile);
	json_put(object, "app", json_text(profile_app(profile, annotation->order.weight)));
	json_put(object, "rows", profile_rows_json(profile, annotation->order.weight));
	json_put(object, "lines", lines_json(annotation));
	json_put(object, "notes", json_texts(&notes));
	return object;
}
