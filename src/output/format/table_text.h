/* Lays out a table as plain text or Markdown, for document.c. */
#pragma once

#include "output/format/document.h"

/* In plain text, the widest left-aligned column is cut until the table fits DOCUMENT_WIDTH. */
void table_print(const struct document *document, const struct table *table);
