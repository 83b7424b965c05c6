#include <inttypes.h>
#include <math.h>

#include "base/json.h"
#include "output/html/chart_data.h"
#include "output/report/sections.h"
#include "runtimes/runtime.h"

/* The scripts put the series of one unit on one chart. The others are pauses of a known kind. */
static const struct {
	const char *name, *unit;
} tracks[TRACK_COUNT] = {
	[GC_KIND_UNKNOWN] = { "pause", "ns" },
	[TRACK_STALL_NS] = { "stall", "stall ns" },
	[TRACK_CONCURRENT_NS] = { "concurrent phase", "concurrent ns" },
	[TRACK_OTHER_SAFEPOINT_NS] = { "safepoint", "safepoint ns" },
	[TRACK_REQUEST_NS] = { "request", "request ns" },
	[TRACK_HEAP_BYTES] = { "size", "bytes" },
	[TRACK_USED_BEFORE_BYTES] = { "used before GC", "bytes" },
	[TRACK_USED_AFTER_BYTES] = { "used after GC", "bytes" },
	[TRACK_LIVE_SLOTS] = { "live after GC", "slots" },
	[TRACK_RSS_BYTES] = { "RSS", "memory" },
	[TRACK_PSS_BYTES] = { "PSS", "memory" },
	[TRACK_MALLOC_USED_BYTES] = { "malloc in use", "memory" },
	[TRACK_MALLOC_FREE_BYTES] = { "malloc free", "memory" },
};

/* What the readout adds to a point's value, each text once. */
struct details {
	const struct summary *summary;
	struct dictionary indexes; /* Of size_t. */
	json_t *texts;
};

/* NULL if there is nothing to add. The scripts name the process if the series is its own. */
static char *detail_of(const struct summary *summary, const struct series *series,
		       const struct point *point)
{
	const struct process *process = &summary_process_with_id(summary, point->process)->process;
	char *text = must_strdup(point->name);

	if (point->cause)
		sentence_add(&text, "%scause: %s", text ? " · " : "",
			     cause_explain(process, point->cause).words);
	if (!series->process && measured(process->pid))
		sentence_add(&text, "%spid %" PRId64, text ? " · " : "", process->pid);
	return text;
}

/* Its time, its value, and the index of its detail if it has one. */
static json_t *point_json(struct details *details, const struct series *series,
			  const struct point *point)
{
	json_t *array = json_pack("[oo]", json_count(point->time_ns), json_count(point->value));
	CLEANUP_FREE char *text = detail_of(details->summary, series, point);

	if (!text)
		return array;

	size_t size = strlen(text) + 1, *index = dictionary_find(&details->indexes, text, size);
	if (!index) {
		index = dictionary_add(&details->indexes, text, size, sizeof(*index));
		*index = json_array_size(details->texts);
		json_array_append_new(details->texts, json_text(text));
	}
	json_array_append_new(array, json_count((int64_t)*index));
	return array;
}

static json_t *series_json(struct details *details, const struct series *series)
{
	json_t *points = json_array();

	ARRAY_FOR_EACH(point, series->points)
		json_array_append_new(points, point_json(details, series, point));
	return json_pack("{so ss ss so}", "process", json_count(series->process), "name",
			 tracks[series->track].name ?: gc_kind_name((enum gc_kind)series->track),
			 "unit", tracks[series->track].unit ?: "ns", "points", points);
}

json_t *timeline_json(const struct summary *summary, const struct downsample *all,
		      const struct dictionary *listed)
{
	CLEANUP(downsample_deinit) struct downsample downsample = downsample_narrowed(all, listed);
	struct details details = { .summary = summary, .texts = json_array() };
	json_t *series = json_array(), *bands = json_array();

	ARRAY_FOR_EACH(value, downsample.series.values)
		json_array_append_new(series, series_json(&details, *value));
	dictionary_deinit(&details.indexes);
	ARRAY_FOR_EACH(value, downsample.bands.values) {
		const struct length_band *band = *value;

		json_array_append_new(bands,
				      json_pack("[oooo]", json_count(band->process),
						json_count(band->band), json_count(band->count),
						json_count(band->longest_ns)));
	}
	return json_pack("{so so so so}", "interval_ms",
			 json_ms(downsample.interval_ns ?: UNMEASURED), "series", series, "details",
			 details.texts, "bands", bands);
}

json_t *timeline_figures_json(const struct summary *summary, const struct figures *figures)
{
	struct utilisation_windows windows = summary_windows(summary);
	bool ever_stopped = measure_max(figures->stopped.max_ns, figures->all.max_ns) > 0;
	json_t *utilisation = json_array();

	for (size_t w = 0; ever_stopped && w < windows.count; w++)
		if (isfinite(figures->utilisation[w]))
			json_array_append_new(utilisation, json_pack("[of]", json_ms(windows.ns[w]),
								     figures->utilisation[w]));
	return json_pack("{so so sb so sb}", "start_ms", json_ms(figures->process.start_ns),
			 "elapsed_ms", json_ms(figures->elapsed_ns), "has_percentiles",
			 measured(figures->percentiles.p50_ns), "utilisation", utilisation,
			 "utilisation_is_bound", report_utilisation_is_bound(figures));
}
