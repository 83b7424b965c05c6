#include "output/report/memory_words.h"

#include "output/format/section.h"

static const char *const gauge_subjects[GAUGE_COUNT] = {
	[GAUGE_RSS] = "RSS",
	[GAUGE_MALLOC_USED] = "malloc's memory in use",
	[GAUGE_MALLOC_FREE] = "the memory that malloc holds free",
	[GAUGE_HEAP] = "the heap",
	[GAUGE_USED_AFTER] = "the least that collections left in the heap",
	[GAUGE_MALLOC_LIVE] = "malloc's memory in use after a major collection",
	[GAUGE_LIVE_OBJECTS] = "live objects after a major collection",
	[GAUGE_LIVE_BYTES] = "live data after a full collection",
};

void memory_describe_change(char **sentence, struct gauge_change change)
{
	struct label (*label)(int64_t) =
		change.gauge == GAUGE_LIVE_OBJECTS ? label_count : label_bytes;

	sentence_add(sentence, "%s rose from %s to %s in %s", gauge_subjects[change.gauge],
		     label(change.from.value).text, label(change.to.value).text,
		     label_duration(change.to.time_ns - change.from.time_ns).text);
}

const char *memory_revealing_kind(const struct figures *figures)
{
	const struct gauge_history *gauges = figures->memory.gauges;
	bool some_left_garbage = gauges[GAUGE_USED_AFTER].readings &&
				 !gauges[GAUGE_LIVE_OBJECTS].readings &&
				 figures->kinds[GC_KIND_MAJOR].collections >
					 (int64_t)gauges[GAUGE_LIVE_BYTES].readings;

	return some_left_garbage ? "full" : "major";
}
