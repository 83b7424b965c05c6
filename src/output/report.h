/* The summary of recordings and logs, in each format. The summary must be finished. */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"
#include "output/document.h"

void report_print(struct document *document, const struct summary *summary);

/* The part of that on the heap, and on what the runtime itself says. */
void report_print_runtime(struct document *document, const struct summary *summary);

/* The three lines that end the text for Ruby. Scripts read them, so they keep their form. */
void report_print_phase_totals(FILE *out, int64_t mark_ns, int64_t sweep_ns);

/* What the figures leave out or blur, a sentence each. */
void report_notes(const struct summary *summary, struct strings *notes);

json_t *report_json(const struct summary *summary);
