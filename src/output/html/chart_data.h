/* The data that the scripts of a report's page draw. */
#pragma once

#include <jansson.h>

#include "analysis/gc/downsample.h"
#include "output/html/process_summaries.h"

/* Lengths and sizes over time. Only the processes whose ids are listed have their own series. */
json_t *timeline_json(const struct summary *summary, const struct downsample *all,
		      const struct dictionary *listed);

/* What the charts need to know of a process, or of the total. */
json_t *timeline_figures_json(const struct summary *summary, const struct figures *figures);

/* The weight types that were recorded, the calls, the source, and each process's amounts. */
json_t *flame_json(const struct summary *summary, const struct process_summaries *processes);
