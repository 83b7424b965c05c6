/* What holds a heap, or what grew in it, in each format. */
#pragma once

#include <jansson.h>

#include "analysis/heap/ranking.h"
#include "output/format/document.h"

void heap_print(struct document *document, const struct heap_ranking *ranking);
void heap_print_html(FILE *out, const struct heap_ranking *ranking);
json_t *heap_json(const struct heap_ranking *ranking);

/* What the reader should know about these figures. */
void heap_notes(const struct heap_ranking *ranking, struct strings *notes);
