/* A row for each Ractor. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "output/report/sections.h"

#define SHOWN_RACTORS 8
#define SHOWN_WINDOW_NS (100 * NS_PER_MS)

struct row {
	const struct figures *figures;
	const struct ractor_figures *ractor;
	size_t place;
};

static double utilisation_of(const struct ractor_figures *ractor, size_t window)
{
	return utilisation_minimum(&ractor->utilisation, window, ractor->elapsed_ns);
}

static void add_row(struct table *table, struct row row, bool several)
{
	const struct ractor_figures *ractor = row.ractor;
	double utilisation = NAN;

	for (size_t w = 0; w < ractor->utilisation.window_count; w++)
		if (ractor->utilisation.windows_ns[w] == SHOWN_WINDOW_NS)
			utilisation = utilisation_of(ractor, w);
	table_cell(table, measured(ractor->id) ? "#%" PRId64 : "others", ractor->id);
	table_cell(table, several ? "%" PRId64 : "", row.figures->process.pid);
	table_cell(table, measured(ractor->elapsed_ns) ? "%.3f" : "",
		   (double)ractor->elapsed_ns / NS_PER_S);
	table_label(table, label_count(ractor->sum.collections));
	table_label(table,
		    label_count(measured(ractor->sum.collections) ? ractor->majors : UNMEASURED));
	table_label(table, label_count(row.figures->global.collections > 0 ? ractor->globals
									   : UNMEASURED));
	table_label(table, label_ms(ractor->sum.paused.wall_ns));
	table_label(table, label_ms(ractor->sum.max_ns));
	table_label(table, label_percent(ractor_share(ractor)));
	table_label(table, label_percent(utilisation));
}

static int costliest_first(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int64_t a_ns = a->ractor->sum.paused.wall_ns, b_ns = b->ractor->sum.paused.wall_ns;

	return (a_ns < b_ns) - (a_ns > b_ns) ?: (a->place > b->place) - (a->place < b->place);
}

static void build(struct section *section, const struct report_view *view)
{
	bool several = report_view_has_several(view);
	size_t process_count = several ? summary_process_count(view->summary) : 1;
	ARRAY(struct row) rows = { 0 };

	for (size_t i = 0; i < process_count; i++) {
		const struct figures *figures =
			several ? summary_process(view->summary, i) : view->figures;

		ARRAY_FOR_EACH(ractor, figures->ractors.by_id.values) {
			struct row row = { figures, *ractor, rows.count };

			*ARRAY_PUSH(rows) = row;
		}
	}

	size_t shown = view->details || rows.count <= SHOWN_RACTORS ? rows.count : SHOWN_RACTORS;
	struct table table = table_with("lrrrrrrrrr", "Ractor|pid|ran s|GCs|major|global|paused ms|"
						      "max ms|GC share|utilisation of 100 ms");
	if (shown < rows.count)
		qsort(rows.items, rows.count, sizeof(*rows.items), costliest_first);
	for (size_t i = 0; i < shown; i++)
		add_row(&table, rows.items[i], several);
	section_table(section, &table);
	if (shown < rows.count)
		section_paragraph(section, "Those are the %zu of %s that paused longest.", shown,
				  label_plural((int64_t)rows.count, "Ractor", "Ractors").text);
	free(rows.items);
}

static json_t *ractor_json(const struct ractor_figures *ractor, bool has_local_heaps)
{
	json_t *object = json_object(), *utilisation = json_array();
	bool counted = measured(ractor->sum.collections);

	for (size_t w = 0; w < ractor->utilisation.window_count; w++)
		json_array_append_new(utilisation,
				      json_pack("{so so}", "window_ms",
						json_ms(ractor->utilisation.windows_ns[w]),
						"minimum", json_number(utilisation_of(ractor, w))));
	json_put(object, "id", json_count(ractor->id));
	json_put(object, "collections", json_count(ractor->sum.collections));
	json_put(object, "major", json_count(counted ? ractor->majors : UNMEASURED));
	json_put(object, "global",
		 json_count(counted && has_local_heaps ? ractor->globals : UNMEASURED));
	json_put(object, "pauses", json_count(ractor->sum.pauses));
	json_put(object, "paused_ms", json_ms(ractor->sum.paused.wall_ns));
	json_put(object, "max_ms", json_ms(ractor->sum.max_ns));
	json_put(object, "start_ms", json_ms(ractor->start_ns));
	json_put(object, "elapsed_ms", json_ms(ractor->elapsed_ns));
	json_put(object, "held_ms", json_ms(ractor->held_ns));
	json_put(object, "gc_share", json_number(ractor_share(ractor)));
	json_put(object, "utilisation", utilisation);
	return object;
}

static json_t *json(const struct report_view *view)
{
	const struct figures *figures = view->figures;

	if (!figures->ractors.by_id.values.count)
		return json_null();

	json_t *array = json_array();
	ARRAY_FOR_EACH(ractor, figures->ractors.by_id.values)
		json_array_append_new(array, ractor_json(*ractor, figures->process.capabilities &
									  HAS_LOCAL_HEAPS));
	return array;
}

const struct section_builder ractors_section = { .build = build, .json = json };
