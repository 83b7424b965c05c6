/* What is shown while recording, and what stands in for the report where nothing is recorded. */
#pragma once

#include "analysis/live/live_stats.h"
#include "analysis/live/live_totals.h"
#include "output/format/document.h"

/* Prometheus's text format. The name tells this recorder's series from others' on one machine. */
void running_print_metrics(FILE *out, const struct running_totals *totals, const char *name,
			   int64_t now_unix_ns);

void running_print_summary(struct document *document, const struct running_totals *totals);

void running_print_beat(FILE *out, struct beat beat, struct label time_of_day);
