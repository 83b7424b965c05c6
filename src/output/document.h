/* Paragraphs and tables, as plain text or Markdown. Whatever is passed in comes out as text. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"
#include "output/label.h"

#define DOCUMENT_WIDTH 100

struct document {
	FILE *out;
	bool markdown, colour;
	bool started, in_list;
};

/* Colour is used on a terminal, unless NO_COLOR is set. */
struct document document_on(FILE *out, bool markdown);
bool stream_wants_colour(FILE *out);

PRINTF_LIKE(2) void document_title(struct document *document, const char *format, ...);
PRINTF_LIKE(2) void document_paragraph(struct document *document, const char *format, ...);
/* Consecutive items form one list. */
PRINTF_LIKE(2) void document_item(struct document *document, const char *format, ...);

struct table {
	const char *alignment; /* 'l' or 'r' for each column. */
	struct strings cells; /* Row by row; the first row is the heading. */
	bool uncut; /* Too wide is better than cut: its cells are for copying. */
};

/* The headings are separated by '|'. A column that is empty below its heading is left out. */
struct table table_with(const char *alignment, const char *headings);
PRINTF_LIKE(2) void table_cell(struct table *table, const char *format, ...);
/* NULL gives an empty cell. */
void table_text(struct table *table, const char *text);

/* A label that is unknown gives an empty cell, so a column with nothing measured is left out. */
void table_label(struct table *table, struct label label);

/* Prints the table unless it has no rows, and frees it. In text, the widest 'l' column is cut. */
void document_table(struct document *document, struct table *table);

/* Builds a sentence piece by piece; *sentence starts as NULL and the caller frees it. */
PRINTF_LIKE(2) void sentence_add(char **sentence, const char *format, ...);
