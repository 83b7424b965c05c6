/* How many objects the collector marked, and what each of them cost. */
#include <math.h>

#include "base/json.h"
#include "output/report/sections.h"

static void add_mean(struct table *table, const struct gc_work *work, int64_t sum)
{
	double mean = gc_work_per_collection(work, sum);

	table_label(table, label_count(isfinite(mean) ? llround(mean) : UNMEASURED));
}

static void build(struct section *section, const struct report_view *view)
{
	struct table table = table_with("lrrrrr", "Objects|collections|marked/GC|promoted/GC|"
						  "remembered/GC|mark ns/object");

	for (enum gc_kind k = GC_KIND_MINOR; k <= GC_KIND_MAJOR; k++) {
		const struct gc_work *work = &view->figures->work[k];
		double object_ns = gc_work_per_object(work, work->mark.wall_ns);

		if (!work->collections)
			continue;
		table_text(&table, gc_kind_name(k));
		table_label(&table, label_count(work->collections));
		add_mean(&table, work, work->marked_objects);
		add_mean(&table, work, work->promoted_objects);
		add_mean(&table, work, work->remembered_objects);
		table_cell(&table, isfinite(object_ns) ? "%.1f" : "", object_ns);
	}
	section_table(section, &table);
}

static json_t *sum_json(const struct gc_work *work, int64_t sum)
{
	return json_pack("{so so}", "total", json_count(sum), "mean",
			 json_number(gc_work_per_collection(work, sum)));
}

static json_t *work_json(const struct gc_work *work)
{
	json_t *object = json_object();

	json_put(object, "collections", json_count(work->collections));
	json_put(object, "marked_objects", sum_json(work, work->marked_objects));
	json_put(object, "promoted_objects", sum_json(work, work->promoted_objects));
	json_put(object, "remembered_objects", sum_json(work, work->remembered_objects));
	json_put(object, "mark_wall_ns_per_object",
		 json_number(gc_work_per_object(work, work->mark.wall_ns)));
	json_put(object, "mark_cpu_ns_per_object",
		 json_number(gc_work_per_object(work, work->mark.cpu_ns)));
	return object;
}

static json_t *json(const struct report_view *view)
{
	const struct gc_work *minor = &view->figures->work[GC_KIND_MINOR];
	const struct gc_work *major = &view->figures->work[GC_KIND_MAJOR];

	if (!minor->collections && !major->collections)
		return json_null();
	return json_pack("{so so}", "minor", work_json(minor), "major", work_json(major));
}

const struct section_builder work_section = { .build = build, .json = json };
