#include "output/document.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

#define BOLD "\033[1m"
#define PLAIN "\033[0m"
#define GAP 2
#define NARROWEST_CUT 20

bool stream_wants_colour(FILE *out)
{
	const char *no_colour = getenv("NO_COLOR");

	return isatty(fileno(out)) && !(no_colour && *no_colour) &&
	       !text_equal(getenv("TERM"), "dumb");
}

struct document document_on(FILE *out, bool markdown)
{
	return (struct document){ .out = out,
				  .markdown = markdown,
				  .colour = !markdown && stream_wants_colour(out) };
}

/* Inside a word an underscore has no meaning, and RUBY_GC_MALLOC_LIMIT reads better unescaped. */
static bool needs_escape(const char *text, const char *c)
{
	if (*c == '_')
		return c == text || !isalnum((unsigned char)c[-1]) || !isalnum((unsigned char)c[1]);
	if (*c == '-' || *c == '+')
		return c == text && (c[1] == ' ' || c[1] == *c);
	return strchr("\\`*[]<>|&~#$", *c);
}

static char *markdown_escaped(const char *text)
{
	char *escaped = must_calloc(strlen(text) + 1, strlen("@&#8203;"));
	char *out = escaped;

	for (const char *c = text; *c; c++) {
		if (needs_escape(text, c))
			*out++ = '\\';
		*out++ = *c;
		/* In a pull request, "@name" would call on somebody. */
		if (*c == '@' && isalnum((unsigned char)c[1]))
			out = stpcpy(out, "&#8203;");
	}
	return escaped;
}

static void print_wrapped(FILE *out, char *text, const char *indent)
{
	size_t column = strlen(indent);
	char *rest;

	for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
		size_t width = text_width(word);

		if (column > strlen(indent) && column + 1 + width > DOCUMENT_WIDTH) {
			fprintf(out, "\n%s", indent);
			column = strlen(indent);
		}
		if (column > strlen(indent)) {
			fputc(' ', out);
			column++;
		}
		fputs(word, out);
		column += width;
	}
}

static void begin_block(struct document *document, bool item)
{
	if (document->started && !(item && document->in_list))
		fputc('\n', document->out);
	document->started = true;
	document->in_list = item;
}

enum block { BLOCK_TITLE, BLOCK_PARAGRAPH, BLOCK_ITEM };

static void print_block(struct document *document, enum block block, const char *format,
			va_list args)
{
	CLEANUP_FREE char *raw = must_vformat(format, args);
	CLEANUP_FREE char *text = text_printable(raw);
	bool bold = block == BLOCK_TITLE && document->colour;

	begin_block(document, block == BLOCK_ITEM);
	fputs(block == BLOCK_ITEM ? "- " : bold ? BOLD : "", document->out);
	if (document->markdown) {
		CLEANUP_FREE char *escaped = markdown_escaped(text);

		fprintf(document->out, "%s%s", block == BLOCK_TITLE ? "### " : "", escaped);
	} else {
		print_wrapped(document->out, text, block == BLOCK_ITEM ? "  " : "");
	}
	fputs(bold ? PLAIN "\n" : "\n", document->out);
}

void document_title(struct document *document, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_block(document, BLOCK_TITLE, format, args);
	va_end(args);
}

void document_paragraph(struct document *document, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_block(document, BLOCK_PARAGRAPH, format, args);
	va_end(args);
}

void document_item(struct document *document, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_block(document, BLOCK_ITEM, format, args);
	va_end(args);
}

void sentence_add(char **sentence, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	CLEANUP_FREE char *piece = must_vformat(format, args);
	va_end(args);

	CLEANUP_FREE char *start = *sentence;
	*sentence = must_format("%s%s", start ? start : "", piece);
}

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

	fputs(bold ? BOLD : "", document->out);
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
	fputs(bold ? PLAIN "\n" : "\n", document->out);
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

void document_table(struct document *document, struct table *table)
{
	size_t columns = strlen(table->alignment), rows = table->cells.count / columns;
	CLEANUP_FREE size_t *widths = must_calloc(columns, sizeof(*widths));

	measure_columns(table, columns, widths);
	if (!table->uncut)
		fit_columns(table, columns, widths);
	if (rows > 1)
		begin_block(document, false);
	for (size_t row = 0; rows > 1 && row < rows; row++) {
		if (document->markdown)
			print_markdown_row(document->out, table, row, widths);
		else
			print_text_row(document, table, row, widths);
	}
	strings_clear(&table->cells);
}
