/*
 * A part of a report, as data. It is built once; document.h prints it as plain text or Markdown,
 * and html/markup.h as HTML. Whatever is passed in comes out as text in every format.
 */
#pragma once

#include "output/format/table.h"

enum block_type {
	BLOCK_HEADING,
	BLOCK_PARAGRAPH,
	BLOCK_ITEM, /* Consecutive items form one list. */
	BLOCK_NOTE, /* A caveat. Consecutive notes form a list of their own. */
	BLOCK_TABLE,
	BLOCK_TILE, /* A figure in large type. Only the page shows it. */
};

struct block {
	enum block_type type;
	char *text; /* Printable. A tile's name; NULL for a table. */
	char *value, *detail; /* A tile's. */
	struct table table;
};

static inline bool block_is_listed(const struct block *block)
{
	return block->type == BLOCK_ITEM || block->type == BLOCK_NOTE;
}

/* Starts zeroed. */
struct section {
	ARRAY(struct block) blocks;
};

/* Leaves it empty, ready for more blocks. */
void section_clear(struct section *section);

PRINTF_LIKE(2) void section_heading(struct section *section, const char *format, ...);
PRINTF_LIKE(2) void section_paragraph(struct section *section, const char *format, ...);
PRINTF_LIKE(2) void section_item(struct section *section, const char *format, ...);
PRINTF_LIKE(2) void section_note(struct section *section, const char *format, ...);
void section_notes(struct section *section, const struct strings *notes);
/* Takes ownership of the table, and zeroes it. A table without rows is left out. */
void section_table(struct section *section, struct table *table);
/* The format gives the small line under the value. */
PRINTF_LIKE(4)
void section_tile(struct section *section, const char *name, const char *value, const char *format,
		  ...);

/* Builds a sentence piece by piece; *sentence starts as NULL and the caller frees it. */
PRINTF_LIKE(2) void sentence_add(char **sentence, const char *format, ...);
