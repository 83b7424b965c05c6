#include <math.h>

#include "base/json.h"
#include "output/html/chart_data.h"

static json_t *series_json(const struct series *series)
{
	static const char *const names[TRACK_COUNT] = {
		[GC_KIND_UNKNOWN] = "other",
		[TRACK_HEAP_BYTES] = "size",
		[TRACK_USED_BEFORE_BYTES] = "used before GC",
		[TRACK_USED_AFTER_BYTES] = "used after GC",
		[TRACK_LIVE_SLOTS] = "live after GC",
		[TRACK_RSS_BYTES] = "RSS",
		[TRACK_PSS_BYTES] = "PSS",
		[TRACK_MALLOC_USED_BYTES] = "malloc in use",
		[TRACK_MALLOC_FREE_BYTES] = "malloc free",
		[TRACK_REQUEST_NS] = "request",
	};
	const char *unit = series->track == TRACK_REQUEST_NS   ? "request ns"
			   : series->track >= TRACK_RSS_BYTES  ? "memory"
			   : series->track == TRACK_LIVE_SLOTS ? "slots"
			   : series->track >= TRACK_HEAP_BYTES ? "bytes"
							       : "ns";
	const char *name = names[series->track] ?: gc_kind_name((enum gc_kind)series->track);
	json_t *points = json_array();

	ARRAY_FOR_EACH(point, series->points)
		json_array_append_new(points, json_pack("[oo]", json_count(point->time_ns),
							json_count(point->value)));
	return json_pack("{so ss ss so}", "process", json_count(series->process), "name", name,
			 "unit", unit, "points", points);
}

json_t *timeline_json(const struct downsample *all, const struct dictionary *listed)
{
	CLEANUP(downsample_deinit) struct downsample downsample = downsample_narrowed(all, listed);
	json_t *series = json_array(), *bands = json_array();

	ARRAY_FOR_EACH(value, downsample.series.values)
		json_array_append_new(series, series_json(*value));
	ARRAY_FOR_EACH(value, downsample.bands.values) {
		const struct length_band *band = *value;

		json_array_append_new(bands,
				      json_pack("[oooo]", json_count(band->process),
						json_count(band->band), json_count(band->count),
						json_count(band->longest_ns)));
	}
	return json_pack("{so so so}", "interval_ms", json_ms(downsample.interval_ns ?: UNMEASURED),
			 "series", series, "bands", bands);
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
	return json_pack("{so so sb so}", "start_ms", json_ms(figures->process.start_ns),
			 "elapsed_ms", json_ms(figures->elapsed_ns), "has_percentiles",
			 measured(figures->percentiles.p50_ns), "utilisation", utilisation);
}
