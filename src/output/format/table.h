/* Tables in a document. Whatever is passed in comes out as text. */
#pragma once

#include "output/format/document.h"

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
void table_print(struct document *document, struct table *table);
