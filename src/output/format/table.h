/* A table as data, for a section. Whatever is passed in comes out as text in every format. */
#pragma once

#include "base/memory.h"
#include "output/format/label.h"

enum cell_type {
	CELL_TEXT,
	CELL_BAR, /* It has no text, and is drawn as long as `bar` says. */
	CELL_MOMENT, /* On the page, its text is a link that shows `moment` on the time axis. */
	CELL_RATIO, /* It has no text. Only the page draws it, as a point and an interval. */
};

/* The colour of a cell on the page. */
enum tone { TONE_PLAIN, TONE_BETTER, TONE_WORSE, TONE_FAINT };

struct cell {
	enum cell_type type;
	char *text; /* Printable, and never NULL. */
	bool right_aligned;
	bool stays_whole; /* Plain text never cuts it, and cuts another column instead. */
	enum tone tone;
	size_t terminal_width; /* If not 0, plain text cuts it to this width. */
	union {
		struct {
			int64_t amount, most;
		} bar;
		struct {
			int64_t start_ns, wall_ns;
		} moment;
		struct {
			double value, low, high; /* Without an interval, `low` is NAN. */
		} ratio;
	};
};

struct table {
	const char *alignment; /* 'l' or 'r' for each column. */
	ARRAY(struct cell) cells; /* Row by row; the first row is the heading. */
	bool uncut; /* People copy its cells, so plain text does not cut them to fit the screen. */
};

/*
 * The alignment string must outlive the table. The headings are separated by '|'. A column that is
 * empty below its heading is left out. Pass the table to section_table, or call table_deinit.
 */
struct table table_with(const char *alignment, const char *headings);
void table_deinit(struct table *table);

/* Each appends a cell and returns it. The pointer is valid until the next cell is added. */
PRINTF_LIKE(2) struct cell *table_cell(struct table *table, const char *format, ...);
/* NULL gives an empty cell. */
struct cell *table_text(struct table *table, const char *text);
/* A label that is unknown gives an empty cell, so a column with nothing measured is left out. */
struct cell *table_label(struct table *table, struct label label);

void table_bar(struct table *table, int64_t amount, int64_t most);

size_t table_column_count(const struct table *table);
/* With the heading. */
size_t table_row_count(const struct table *table);
const struct cell *table_at(const struct table *table, size_t row, size_t column);
