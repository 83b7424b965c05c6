#include "output/format/table.h"

#include <string.h>

#include "base/text.h"
#include "output/format/markdown.h"

#define GAP 2
#define NARROWEST_CUT 20

struct table table_with(const char *alignment, const char *headings)
{
	struct table table = { .alignment = alignment };

	while (headings) {
		size_t length = strcspn(headings, "|");

		table_cell(&table, "%.*s", (int)length, headings);
		headings = headings[length] ? headings + length + 1 : NULL;
	}
	return table;
}

void table_text(struct table *table, const char *text)
{
	strings_take(&table->cells, text_printable(text ? text : ""));
}

void table_label(struct table *table, struct label label)
{
	table_text(table, strcmp(label.text, LABEL_UNKNOWN) ? label.text : NULL);
}

void table_cell(struct table *table, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	CLEANUP_FREE char *text = must_vformat(format, args);
	va_end(args);
	table_text(table, text);
}

/* A column that is left out gets the width 0. */
static void measure_columns(const struct table *table, size_t columns, size_t *widths)
{
	for (size_t i = columns; i < table->cells.count; i++)
		if (text_width(table->cells.items[i]) > widths[i % columns])
			widths[i % columns] = text_width(table->cells.items[i]);
	for (size_t c = 0; c < columns; c++)
		if (widths[c] && text_width(table->cells.items[c]) > widths[c])
			widths[c] = text_width(table->cells.items[c]);
}

static void fit_columns(const struct table *table, size_t columns, size_t *widths)
{
	size_t total = 0, widest = columns;

	for (size_t c = 0; c < columns; c++) {
		total += widths[c] ? widths[c] + GAP : 0;
		if (table->alignment[c] == 'l' && (widest == columns || widths[c] > widths[widest]))
			widest = c;
	}
	for (; widest < columns && total > DOCUMENT_WIDTH + GAP && widths[widest] > NARROWEST_CUT;
	     total--)
		widths[widest]--;
}

static void print_text_row(const struct document *document, const struct table *table, size_t row,
			   const size_t *widths)
{
	size_t columns = strlen(table->alignment), owed = 0;
	bool bold = document->colour && row == 0;

	fputs(bold ? TERMINAL_BOLD : "", document->out);
	for (size_t c = 0; c < columns; c++) {
		if (!widths[c])
			continue;
		CLEANUP_FREE char *cell =
			text_shortened(table->cells.items[row * columns + c], widths[c]);
		size_t padding = widths[c] - text_width(cell);
		bool right = table->alignment[c] == 'r';

		owed += right ? padding : 0;
		if (*cell) {
			fprintf(document->out, "%*s%s", (int)owed, "", cell);
			owed = 0;
		}
		owed += GAP + (right ? 0 : padding);
	}
	fputs(bold ? TERMINAL_PLAIN "\n" : "\n", document->out);
}

static void print_markdown_row(FILE *out, const struct table *table, size_t row,
			       const size_t *widths)
{
	size_t columns = strlen(table->alignment);

	for (size_t c = 0; c < columns; c++) {
		CLEANUP_FREE char *cell = markdown_escaped(table->cells.items[row * columns + c]);

		if (widths[c])
			fprintf(out, "| %s ", cell);
	}
	fputs("|\n", out);
	if (row)
		return;
	for (size_t c = 0; c < columns; c++)
		if (widths[c])
			fputs(table->alignment[c] == 'r' ? "|---:" : "|:---", out);
	fputs("|\n", out);
}

void table_print(struct document *document, struct table *table)
{
	size_t columns = strlen(table->alignment), rows = table->cells.count / columns;
	CLEANUP_FREE size_t *widths = must_calloc(columns, sizeof(*widths));

	measure_columns(table, columns, widths);
	if (!table->uncut)
		fit_columns(table, columns, widths);
	if (rows > 1)
		document_begin_block(document, false);
	for (size_t row = 0; rows > 1 && row < rows; row++) {
		if (document->markdown)
			print_markdown_row(document->out, table, row, widths);
		else
			print_text_row(document, table, row, widths);
	}
	strings_clear(&table->cells);
}
