/* Prints sections as plain text or Markdown. */
#pragma once

#include "output/format/section.h"

#define DOCUMENT_WIDTH 100
#define TERMINAL_BOLD "\033[1m"
#define TERMINAL_PLAIN "\033[0m"

struct document {
	FILE *out;
	bool markdown, colour;
	bool details; /* The reader wants everything, not a summary. */
	bool started;
	enum block_type last; /* A list can go on from one section into the next. */
};

/* Colour is used on a terminal, unless NO_COLOR is set. */
struct document document_on(FILE *out, bool markdown);

/* Prints the section and clears it. */
void document_print(struct document *document, struct section *section);
