/* Titles, paragraphs and lists, as plain text or Markdown. Whatever is passed in comes out as text.
 */
#pragma once

#include <stdbool.h>

#include "base/memory.h"
#include "output/format/label.h"

#define DOCUMENT_WIDTH 100
#define TERMINAL_BOLD "\033[1m"
#define TERMINAL_PLAIN "\033[0m"

struct document {
	FILE *out;
	bool markdown, colour;
	bool started, in_list;
};

/* Colour is used on a terminal, unless NO_COLOR is set. */
struct document document_on(FILE *out, bool markdown);

PRINTF_LIKE(2) void document_title(struct document *document, const char *format, ...);
PRINTF_LIKE(2) void document_paragraph(struct document *document, const char *format, ...);
/* Consecutive items form one list. */
PRINTF_LIKE(2) void document_item(struct document *document, const char *format, ...);

/* For a block that the caller prints itself: sets it off from the one before. */
void document_begin_block(struct document *document, bool item);

/* Builds a sentence piece by piece; *sentence starts as NULL and the caller frees it. */
PRINTF_LIKE(2) void sentence_add(char **sentence, const char *format, ...);
