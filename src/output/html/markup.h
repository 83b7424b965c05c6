/* Prints sections as HTML. */
#pragma once

#include "output/format/section.h"

/* Escaped, so that it stays text in an element or in a quoted attribute. */
void markup_text(FILE *out, const char *text);

/* Headings get that level: 1 for <h1>. */
void markup_blocks(FILE *out, const struct block *blocks, size_t count, int heading_level);

/* Prints all the section's blocks, and clears it. */
void markup_section(FILE *out, struct section *section, int heading_level);

/* Opens a <section> with a title. The id is ours, and is not escaped. */
void markup_open_card(FILE *out, const char *id, const char *title);

/*
 * The section in a card, or without a title on the bare page. If it begins with a heading, that
 * takes the title's place. An empty one prints nothing.
 */
void markup_card(FILE *out, const char *id, const char *title, struct section *section);
