#include "output/format/table_text.h"

#include "base/text.h"
#include "output/format/markdown.h"

#define GAP 2
#define NARROWEST_CUT 20
#define BAR_WIDTH 40

static char *cell_text(const struct cell *cell, bool markdown)
{
	char *bar = NULL;

	if (cell->terminal_width && !markdown)
		return text_shortened(cell->text, cell->terminal_width);
	for (int64_t i = 0;
	     cell->type == CELL_BAR && i * cell->bar.most < cell->bar.amount * BAR_WIDTH; i++)
		sentence_add(&bar, "%s", markdown ? "█" : "#");
	return bar ?: must_strdup(cell->text);
}

/* A column that is left out gets the width 0. */
static void measure_columns(const struct table *table, char *const *texts, size_t columns,
			    size_t *widths)
{
	for (size_t i = columns; i < table->cells.count; i++)
		if (text_width(texts[i]) > widths[i % columns])
			widths[i % columns] = text_width(texts[i]);
	for (size_t c = 0; c < columns; c++)
		if (widths[c] && text_width(texts[c]) > widths[c])
			widths[c] = text_width(texts[c]);
}

static void fit_columns(const struct table *table, size_t columns, size_t *widths)
{
	size_t total = 0, widest = columns;

	for (size_t c = 0; c < columns; c++) {
		total += widths[c] ? widths[c] + GAP : 0;
		if (!table_at(table, 0, c)->right_aligned &&
		    !table_at(table, table_row_count(table) - 1, c)->stays_whole &&
		    (widest == columns || widths[c] > widths[widest]))
			widest = c;
	}
	for (; widest < columns && total > DOCUMENT_WIDTH + GAP && widths[widest] > NARROWEST_CUT;
	     total--)
		widths[widest]--;
}

static void print_text_row(const struct document *document, const struct table *table,
			   char *const *texts, size_t row, const size_t *widths)
{
	size_t columns = table_column_count(table), owed = 0;
	bool bold = document->colour && row == 0;

	fputs(bold ? TERMINAL_BOLD : "", document->out);
	for (size_t c = 0; c < columns; c++) {
		if (!widths[c])
			continue;
		CLEANUP_FREE char *cell = text_shortened(texts[row * columns + c], widths[c]);
		size_t padding = widths[c] - text_width(cell);
		bool right = table_at(table, row, c)->right_aligned;

		owed += right ? padding : 0;
		if (*cell) {
			fprintf(document->out, "%*s%s", (int)owed, "", cell);
			owed = 0;
		}
		owed += GAP + (right ? 0 : padding);
	}
	fputs(bold ? TERMINAL_PLAIN "\n" : "\n", document->out);
}

static void print_markdown_row(FILE *out, const struct table *table, char *const *texts, size_t row,
			       const size_t *widths)
{
	size_t columns = table_column_count(table);

	for (size_t c = 0; c < columns; c++) {
		CLEANUP_FREE char *cell = markdown_escaped(texts[row * columns + c]);

		if (widths[c])
			fprintf(out, "| %s ", cell);
	}
	fputs("|\n", out);
	if (row)
		return;
	for (size_t c = 0; c < columns; c++)
		if (widths[c])
			fputs(table_at(table, 0, c)->right_aligned ? "|---:" : "|:---", out);
	fputs("|\n", out);
}

void table_print(const struct document *document, const struct table *table)
{
	size_t columns = table_column_count(table);
	CLEANUP_FREE size_t *widths = must_calloc(columns, sizeof(*widths));
	CLEANUP(strings_clear) struct strings texts = { 0 };

	ARRAY_FOR_EACH(cell, table->cells)
		strings_take(&texts, cell_text(cell, document->markdown));
	if (!texts.items)
		return;
	measure_columns(table, texts.items, columns, widths);
	if (!table->uncut)
		fit_columns(table, columns, widths);
	for (size_t row = 0; row < table_row_count(table); row++) {
		if (document->markdown)
			print_markdown_row(document->out, table, texts.items, row, widths);
		else
			print_text_row(document, table, texts.items, row, widths);
	}
}
