/* What is shown while recording, and the summary that replaces the report if nothing is saved. */
#pragma once

#include "analysis/live/live_stats.h"
#include "analysis/live/live_totals.h"
#include "output/format/document.h"

/* Prometheus's text format. The name, which may be NULL, is the label `app` of every series. */
void live_print_metrics(FILE *out, const struct live_totals *totals, const char *name,
			int64_t now_unix_ns);

void live_print_summary(struct document *document, const struct live_totals *totals);

void live_print_interval(FILE *out, struct live_interval interval, struct label time_of_day);
