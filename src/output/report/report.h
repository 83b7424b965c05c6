/* The summary of recordings and logs, in each format. The summary must be finished. */
#pragma once

#include "analysis/summary.h"
#include "output/format/document.h"

void report_print(struct document *document, const struct summary *summary);

/* The three lines that end the text for Ruby. Scripts read them, so they keep their form. */
void report_print_phase_totals(FILE *out, int64_t mark_ns, int64_t sweep_ns);

/* What the figures leave out, and where they may mislead, a sentence each. */
void report_notes(const struct summary *summary, struct strings *notes);

/* Prints a process at a time, so that memory does not grow with their number. */
void report_print_json(FILE *out, const struct summary *summary);
