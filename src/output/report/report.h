/* The summary of recordings and logs, in each format. The summary must be finished. */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"
#include "output/format/document.h"

void report_print(struct document *document, const struct summary *summary);

/* The part of that on the heap, and on what the runtime itself says. */
void report_print_runtime(struct document *document, const struct summary *summary);

/* Its parts on stopped time: a title and a table where that leads the report, or else one item. */
void report_print_stopped_title(struct document *document, const struct figures *total);
void report_print_safepoints(struct document *document, const struct figures *total);
void report_print_stopped_item(struct document *document, const struct figures *total);

/*
 * Returns a cause of these figures in plain words. *setting is what governs it in the versions that
 * had it, or NULL; the caller frees it.
 */
const char *report_explain_cause(const struct summary *summary, const struct figures *figures,
				 const struct cause_figures *cause, char **setting);

/* The three lines that end the text for Ruby. Scripts read them, so they keep their form. */
void report_print_phase_totals(FILE *out, int64_t mark_ns, int64_t sweep_ns);

/* What the figures leave out or blur, a sentence each. */
void report_notes(const struct summary *summary, struct strings *notes);

/* Prints a process at a time, so that memory does not grow with their number. */
void report_print_json(FILE *out, const struct summary *summary);

/* The parts of the JSON: one entry of "processes", and the whole with the given array of them. */
json_t *report_process_json(const struct summary *summary, const struct figures *figures);
json_t *report_json_with(const struct summary *summary, json_t *processes);
