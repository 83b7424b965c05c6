/* The sections of a heap's report, for the terminal, Markdown and the page. */
#include <stdlib.h>

#include "output/heap/heap.h"
#include "output/html/markup.h"
#include "output/html/page.h"

#define SHORT_ROWS 12
#define PAGE_ROWS 200
/* The short table leaves out a band whose size and growth are under this fraction of the peak. */
#define SHORT_BAND_FRACTION 200
/* A row names a second class if the first has less than this share. */
#define CLASSES_ENOUGH 0.8
#define CLASSES_WIDTH 22

static struct label signed_label(int64_t amount, struct label (*label)(int64_t))
{
	return label_format("%s%s",
			    amount < 0 ? "-"
			    : amount   ? "+"
				       : "",
			    label(llabs(amount)).text);
}

static struct label share_label(int64_t part, int64_t whole)
{
	return label_percent(whole ? (double)part / (double)whole : 0);
}

static const struct heap_snapshot *last_snapshot(const struct holders *holders)
{
	return &holders->snapshots[holders->snapshot_count - 1];
}

static void add_comparison_notes(const struct holders *holders, struct strings *notes)
{
	const struct heap_origin *first = &holders->snapshots[0].origin;
	const struct heap_origin *last = &last_snapshot(holders)->origin;

	if (measured(first->pid) != measured(last->pid))
		strings_add(notes,
			    "A dump and a snapshot name their holders differently, so only the "
			    "totals can be compared.");
	else if (first->pid != last->pid)
		strings_add(notes, "The snapshots are of different processes.");
	if (measured(last->unix_ns) && last->unix_ns < first->unix_ns)
		strings_add(notes, "The second snapshot was taken before the first, so growth and "
				   "shrinking are swapped.");
}

void heap_notes(const struct heap_ranking *ranking, struct strings *notes)
{
	const struct holders *holders = ranking->holders;
	const struct strings *given = holders ? &holders->notes : &ranking->bands->notes;

	strings_add_all(notes, given->items);
	if (!holders)
		return;
	add_comparison_notes(holders, notes);

	struct heap_amount unreachable = last_snapshot(holders)->unreachable;
	if (unreachable.objects)
		strings_take(
			notes,
			must_format("Left out, since no root reaches them: %s, %s.",
				    label_plural(unreachable.objects, "object", "objects").text,
				    label_bytes(unreachable.bytes).text));
}

static char *title_of(const struct heap_ranking *ranking)
{
	if (ranking->bands)
		return must_format("Heap of %s", ranking->bands->description ?: "a program");

	const struct heap_origin *origin = &last_snapshot(ranking->holders)->origin;
	if (!measured(origin->pid))
		return must_format("Heap from %s", origin->description);
	return must_format("Heap of process %lld (%.*s) at %s", (long long)origin->pid,
			   (int)strcspn(origin->description, "(") -
				   !!strstr(origin->description, " ("),
			   origin->description, label_date(origin->unix_ns, 0).text);
}

static void describe_snapshots(struct section *section, const struct heap_ranking *ranking)
{
	const struct heap_origin *first = &ranking->holders->snapshots[0].origin;
	const struct heap_origin *last = &last_snapshot(ranking->holders)->origin;
	int64_t apart_ns = measure_difference(last->unix_ns, first->unix_ns);
	CLEANUP_FREE char *text = NULL;

	sentence_add(&text, "%s in %s", label_bytes(ranking->total.bytes).text,
		     label_plural(ranking->total.objects, "live object", "live objects").text);
	if (ranking->has_growth)
		sentence_add(&text, ": %s and %s objects",
			     signed_label(ranking->growth.bytes, label_bytes).text,
			     signed_label(ranking->growth.objects, label_count).text);
	if (ranking->has_growth && measured(apart_ns))
		sentence_add(&text, " in %s", label_duration(apart_ns).text);
	sentence_add(&text, ".");
	if (measured(first->stopped_ns) && measured(last->stopped_ns)) {
		sentence_add(&text, " Forking stopped it for %s",
			     label_duration(first->stopped_ns).text);
		if (ranking->has_growth)
			sentence_add(&text, " and %s", label_duration(last->stopped_ns).text);
		sentence_add(&text, ".");
	}
	section_paragraph(section, "%s", text);
}

static void describe_samples(struct section *section, const struct heap_bands *bands)
{
	section_paragraph(section, "%s: %s at %s, a peak of %s at %s, and %s at %s.",
			  label_plural(bands->samples, "sample", "samples").text,
			  label_bytes(bands->first_bytes).text,
			  label_duration(bands->first_ns).text, label_bytes(bands->peak_bytes).text,
			  label_duration(bands->peak_ns).text, label_bytes(bands->last_bytes).text,
			  label_duration(bands->last_ns).text);
}

static void build_heading(struct section *section, const struct heap_ranking *ranking)
{
	CLEANUP_FREE char *title = title_of(ranking);

	section_heading(section, "%s", title);
	if (ranking->bands)
		describe_samples(section, ranking->bands);
	else
		describe_snapshots(section, ranking);
}

static void add_classes(struct table *table, const struct heap_row *row)
{
	CLEANUP_FREE char *text = NULL;
	double covered = 0;

	for (size_t i = 0; i < row->class_count && i < 2 && covered < CLASSES_ENOUGH; i++) {
		sentence_add(&text, "%s%s", i ? ", " : "", row->classes[i].name);
		covered += (double)row->classes[i].growth.bytes / (double)row->growth.bytes;
	}
	table_text(table, text)->terminal_width = CLASSES_WIDTH;
}

static void add_row(struct table *table, const struct heap_ranking *ranking,
		    const struct heap_row *row)
{
	struct heap_amount amount = row->amount, total = ranking->total;

	if (ranking->has_growth)
		table_label(table, signed_label(row->growth.bytes, label_bytes));
	else
		table_text(table, NULL);
	table_label(table, label_bytes(amount.bytes));
	if (ranking->bands) {
		table_label(table, label_bytes(row->last_bytes));
		table_text(table, row->path);
		return;
	}
	if (ranking->has_growth) {
		table_text(table, NULL);
		table_label(table, signed_label(row->growth.objects, label_count));
	} else {
		table_label(table, share_label(amount.bytes, total.bytes));
		table_label(table, label_count(amount.objects));
	}
	table_label(table, share_label(amount.objects + amount.references,
				       total.objects + total.references));
	add_classes(table, row);
	table_cell(table, "%s%s", row->path, row->partial ? " (the rest)" : "");
}

static void subtract(struct heap_amount *total, struct heap_amount part)
{
	heap_amount_add(total,
			(struct heap_amount){ -part.objects, -part.bytes, -part.references });
}

static void build_rows(struct section *section, const struct heap_ranking *ranking, size_t most)
{
	struct table table =
		ranking->bands ? table_with("rrrl", "growth|at the peak|at the end|band")
			       : table_with("rrrrrll",
					    "growth|retained|share|objects|marking|mostly|holder");
	struct heap_row rest = { "(everything else)", .amount = ranking->total,
				 .growth = ranking->growth,
				 .last_bytes = ranking->bands ? ranking->bands->last_bytes : 0 };

	table.uncut = true;
	ARRAY_FOR_EACH(row, ranking->rows) {
		bool is_slight = ranking->bands && most == SHORT_ROWS &&
				 measure_max(row->amount.bytes, llabs(row->growth.bytes)) <
					 ranking->bands->peak_bytes / SHORT_BAND_FRACTION;

		if (is_slight || table_row_count(&table) > most)
			continue;
		add_row(&table, ranking, row);
		subtract(&rest.amount, row->amount);
		subtract(&rest.growth, row->growth);
		rest.last_bytes -= row->last_bytes;
	}
	if (rest.amount.bytes || rest.growth.bytes)
		add_row(&table, ranking, &rest);
	section_table(section, &table);
	if (ranking->holders)
		section_paragraph(
			section,
			"\"retained\" is the memory that would be freed together with the holder. "
			"\"marking\" is its "
			"share of the objects and references that a major collection marks.");
}

static void build_classes(struct section *section, const struct heap_ranking *ranking)
{
	struct table table = table_with("llrrr", "holder|class|growth|bytes|objects");

	ARRAY_FOR_EACH(row, ranking->rows)
		for (size_t i = 0; i < row->class_count; i++) {
			const struct heap_class_share *class = &row->classes[i];

			table_text(&table, i ? NULL : row->path);
			table_text(&table, class->name);
			table_text(&table,
				   ranking->has_growth
					   ? signed_label(class->growth.bytes, label_bytes).text
					   : NULL);
			table_label(&table, label_bytes(class->amount.bytes));
			table_label(&table, label_count(class->amount.objects));
		}
	section_table(section, &table);
}

static void build_notes(struct section *section, const struct heap_ranking *ranking)
{
	CLEANUP(strings_clear) struct strings notes = { 0 };

	heap_notes(ranking, &notes);
	section_notes(section, &notes);
}

void heap_print(struct document *document, const struct heap_ranking *ranking)
{
	struct section section = { 0 };

	build_heading(&section, ranking);
	build_rows(&section, ranking, document->details ? SIZE_MAX : SHORT_ROWS);
	if (document->details)
		build_classes(&section, ranking);
	build_notes(&section, ranking);
	document_print(document, &section);
}

void heap_print_html(FILE *out, const struct heap_ranking *ranking)
{
	CLEANUP_FREE char *title = title_of(ranking);
	struct section section = { 0 };

	page_begin(out, title);
	fputs("<header>", out);
	build_heading(&section, ranking);
	markup_section(out, &section, 1);
	fputs("</header>\n<main>\n", out);
	build_notes(&section, ranking);
	markup_card(out, "notes", "Before you rely on these figures", &section);
	build_rows(&section, ranking, PAGE_ROWS);
	markup_card(out, "holders", ranking->has_growth ? "What grew" : "What holds the memory",
		    &section);
	build_classes(&section, ranking);
	markup_card(out, "classes", "The largest classes of each holder", &section);
	fputs("</main>", out);
	page_end(out, json_object());
}
