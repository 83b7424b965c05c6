/* Pauses counted by their length, in powers of ten. */
#include "base/json.h"
#include "output/report/sections.h"

static void add_bar(struct table *table, const char *range, int64_t count, int64_t most)
{
	table_text(table, range);
	table_label(table, label_count(count));
	table_bar(table, count, most);
}

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	static const char *const ranges[HISTOGRAM_BUCKETS] = {
		"under 0.01 ms", "0.01 to 0.1 ms", "0.1 to 1 ms",  "1 to 10 ms",
		"10 to 100 ms",  "0.1 to 1 s",     "1 s and over",
	};
	struct table table = table_with("lrl", "Pause length|pauses|");
	size_t first = HISTOGRAM_BUCKETS, last = 0;
	int64_t most = figures->rounded_to_zero;

	for (size_t b = 0; b < HISTOGRAM_BUCKETS; b++) {
		if (!figures->histogram[b])
			continue;
		first = b < first ? b : first;
		last = b;
		most = measure_max(most, figures->histogram[b]);
	}
	if (figures->rounded_to_zero)
		add_bar(&table, "logged as 0", figures->rounded_to_zero, most);
	for (size_t b = first; b <= last; b++)
		add_bar(&table, ranges[b], figures->histogram[b], most);
	section_table(section, &table);
}

static json_t *json(const struct report_view *view)
{
	const struct figures *figures = view->figures;
	int64_t bound_ns = 10 * NS_PER_US;

	if (!measured(figures->percentiles.p50_ns))
		return json_null();

	json_t *array = json_array();
	for (size_t b = 0; b < HISTOGRAM_BUCKETS; b++, bound_ns *= 10)
		json_array_append_new(
			array, json_pack("{so so}", "below_ms",
					 json_ms(b < HISTOGRAM_BUCKETS - 1 ? bound_ns : UNMEASURED),
					 "count", json_count(figures->histogram[b])));
	return array;
}

const struct section_builder histogram_section = { .build = build, .json = json };
