/* The data of a report's page: the JSON report, and what only charts need. */
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "output/html/html.h"
#include "output/html/page.h"
#include "output/report/report.h"

/* A call with less than one part in this many, of every weight, is too narrow to draw. */
#define NARROWEST_CALL 5000
#define MOST_SOURCE_BYTES 1500000
/* So many processes can be picked on the page. The others are only in the total. */
#define MOST_LISTED 200

#define DECADE(ns) (ns), 2 * (ns), 5 * (ns)
static const int64_t window_ns[] = {
	DECADE(NS_PER_MS), DECADE(10 * NS_PER_MS), DECADE(100 * NS_PER_MS),
	DECADE(NS_PER_S),  10 * NS_PER_S,
};
const struct utilisation_windows html_windows = { window_ns, ARRAY_SIZE(window_ns) };

struct listing {
	size_t index;
	int64_t weight_ns;
};

static int heaviest_first(const void *left, const void *right)
{
	const struct listing *a = left, *b = right;

	if (a->weight_ns != b->weight_ns)
		return a->weight_ns < b->weight_ns ? 1 : -1;
	return (a->index > b->index) - (a->index < b->index);
}

/* Adds the ids of the first process, which names the page, and of those that stood still longest.
 */
static void choose_listed(const struct summary *summary, struct dictionary *listed)
{
	size_t count = summary_process_count(summary);
	CLEANUP_FREE struct listing *ranking = must_calloc(count + 1, sizeof(*ranking));

	for (size_t i = 0; i < count; i++) {
		const struct figures *figures = summary_process(summary, i);
		int64_t ns = measure_max(figures->stopped.total_ns, figures->all.paused.wall_ns);

		ranking[i] = (struct listing){ i, i ? ns : INT64_MAX };
	}
	qsort(ranking, count, sizeof(*ranking), heaviest_first);
	for (size_t i = 0; i < count && i < MOST_LISTED; i++)
		dictionary_add(listed, &summary_process(summary, ranking[i].index)->process.id,
			       sizeof(int64_t), 1);
}

static json_t *series_json(const struct series *series)
{
	static const char *const names[TRACK_COUNT] = {
		[GC_KIND_UNKNOWN] = "other",
		[TRACK_HEAP_BYTES] = "size",
		[TRACK_USED_BEFORE_BYTES] = "used before GC",
		[TRACK_USED_AFTER_BYTES] = "used after GC",
		[TRACK_LIVE_SLOTS] = "live after GC",
	};
	const char *unit = series->track == TRACK_LIVE_SLOTS   ? "slots"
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

static json_t *timeline_json(const struct downsample *all, const struct dictionary *listed,
			     json_t *ids)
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
	return json_pack("{so so so so}", "process_ids", ids, "interval_ms",
			 json_ms(downsample.interval_ns ?: UNMEASURED), "series", series, "bands",
			 bands);
}

static json_t *weights_json(const int64_t *weights)
{
	return json_pack("{so so}", "cpu", json_count(weights[WEIGHT_SAMPLES]), "gc",
			 json_ms(weights[WEIGHT_GC_NS]));
}

static bool is_wide(const struct profile_node *node, const struct profile_node *root)
{
	return node->total[WEIGHT_SAMPLES] > root->total[WEIGHT_SAMPLES] / NARROWEST_CALL ||
	       node->total[WEIGHT_GC_NS] > root->total[WEIGHT_GC_NS] / NARROWEST_CALL;
}

/* Breadth first, so that each call comes after its caller, which it names by index. */
static json_t *calls_json(const struct profile_node *root)
{
	ARRAY(const struct profile_node *) queue = { 0 };
	json_t *calls = json_pack("[{ss so}]", "name", "all", "total", weights_json(root->total));

	*ARRAY_PUSH(queue) = root;
	for (size_t i = 0; i < queue.count; i++) {
		for (const struct profile_node *node = queue.items[i]->first_callee; node;
		     node = node->next_sibling) {
			if (!is_wide(node, root))
				continue;
			json_t *call = json_pack("{so so so}", "caller", json_count((int64_t)i),
						 "name", json_text(node->method->name), "total",
						 weights_json(node->total));
			if (node->line) {
				json_put(call, "file",
					 json_count((int64_t)node->line->file->charge.serial));
				json_put(call, "line", json_count(node->line->number));
			}
			json_array_append_new(calls, call);
			*ARRAY_PUSH(queue) = node;
		}
	}
	free(queue.items);
	return calls;
}

static json_t *file_json(const struct profile_file *file, size_t *source_bytes)
{
	size_t size = file->text ? strlen(file->text) : 0;
	bool fits = *source_bytes + size <= MOST_SOURCE_BYTES;
	json_t *lines = json_array();

	*source_bytes += fits ? size : 0;
	ARRAY_FOR_EACH(line, file->lines)
		json_array_append_new(lines,
				      json_pack("{so so so}", "number", json_count((*line)->number),
						"self", weights_json((*line)->charge.self), "total",
						weights_json((*line)->charge.total)));
	return json_pack("{so so so so so}", "id", json_count((int64_t)file->charge.serial), "name",
			 json_text(file->name), "self", weights_json(file->charge.self), "text",
			 json_text(fits ? file->text : NULL), "lines", lines);
}

/* The heaviest come first, and so have first claim on the room for source. */
static json_t *files_json(const struct profile *profile)
{
	json_t *files = json_array();
	size_t source_bytes = 0;

	for (enum weight weight = WEIGHT_SAMPLES; weight <= WEIGHT_GC_NS; weight++) {
		struct ranking ranking = profile_rank(profile, PROFILE_FILES,
						      (struct profile_order){ .weight = weight });

		for (size_t i = 0; i < ranking.count; i++) {
			const struct profile_file *file = ranking.items[i];

			if (weight == WEIGHT_SAMPLES || !file->charge.total[WEIGHT_SAMPLES])
				json_array_append_new(files, file_json(file, &source_bytes));
		}
		free(ranking.items);
	}
	return files;
}

void html_print_report(FILE *out, const struct summary *summary,
		       const struct downsample *downsample)
{
	const struct profile *profile = summary_profile(summary);
	CLEANUP(dictionary_deinit) struct dictionary listed = { 0 };
	json_t *processes = json_array(), *ids = json_array();

	choose_listed(summary, &listed);
	for (size_t i = 0; i < summary_process_count(summary); i++) {
		const struct figures *figures = summary_process(summary, i);

		if (!dictionary_find(&listed, &figures->process.id, sizeof(int64_t)))
			continue;
		json_t *process = report_process_json(summary, figures);
		json_put(process, "position", json_count((int64_t)i + 1));
		json_array_append_new(processes, process);
		json_array_append_new(ids, json_count(figures->process.id));
	}
	page_print(out,
		   json_pack("{so so so so so}", "report", report_json_with(summary, processes),
			     "process_count", json_count((int64_t)summary_process_count(summary)),
			     "timeline", timeline_json(downsample, &listed, ids), "calls",
			     calls_json(profile_root(profile)), "files", files_json(profile)));
}
