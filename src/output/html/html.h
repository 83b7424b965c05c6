/* A report or a comparison as one web page that needs nothing else. */
#pragma once

#include "analysis/gc/downsample.h"
#include "analysis/selection.h"
#include "analysis/summary.h"
#include "compare/comparison.h"
#include "output/html/process_summaries.h"

/* Enough of them for a curve. */
extern const struct utilisation_windows html_windows;

/* The first three must be finished, and of the same events. */
struct report_page {
	const struct summary *summary;
	const struct downsample *downsample;
	const struct process_summaries *processes;
	const struct selection *selection; /* That narrowed those events. */
};

void html_print_report_page(FILE *out, const struct report_page *page);

void html_print_comparison(FILE *out, const struct comparison *comparison);
