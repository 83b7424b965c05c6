/* A report or a comparison as one web page that needs nothing else. */
#pragma once

#include "analysis/gc/downsample.h"
#include "analysis/summary.h"
#include "compare/comparison.h"

/* Enough of them for a curve. */
extern const struct utilisation_windows html_windows;

/* The summary and the downsample must be finished, and of the same events. */
void html_print_report(FILE *out, const struct summary *summary,
		       const struct downsample *downsample);

void html_print_comparison(FILE *out, const struct comparison *comparison);
