/* Minor and major collections, and their marking, sweeping and pauses. */
#include "base/json.h"
#include "output/report/sections.h"

static void add_kind_row(struct table *table, const char *name, const struct gc_sum *kind)
{
	bool phases = measured(kind->mark.wall_ns);

	table_text(table, name);
	table_label(table, label_count(kind->collections));
	table_label(table, label_ms(kind->mark.wall_ns));
	table_label(table,
		    label_mean_ms(kind->counted_mark_ns, phases ? kind->collections : UNMEASURED));
	table_label(table, label_ms(kind->sweep.wall_ns));
	table_label(table,
		    label_mean_ms(kind->counted_sweep_ns, phases ? kind->collections : UNMEASURED));
	table_label(table, label_count(kind->pauses));
	table_label(table,
		    label_rounded_ms(kind->paused.wall_ns, kind->pauses ? kind->resolution_ns : 0));
	table_label(table, label_mean_ms(kind->paused.wall_ns ?: UNMEASURED, kind->pauses));
}

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;

	if (!measured(figures->all.collections) && !measured(figures->all.pauses) &&
	    !measured(figures->all.paused.wall_ns))
		return;

	struct table table = table_with("lrrrrrrrr", "Wall ms|collections|mark|mark/GC|sweep|"
						     "sweep/GC|pauses|paused|paused/pause");
	const struct gc_sum *other = &figures->kinds[GC_KIND_UNKNOWN];

	if (figures->process.capabilities & SEES_KINDS) {
		add_kind_row(&table, "minor", &figures->kinds[GC_KIND_MINOR]);
		add_kind_row(&table, "major", &figures->kinds[GC_KIND_MAJOR]);
		if (figures->global.collections > 0)
			add_kind_row(&table, "of them global", &figures->global);
		if (figures->compacting.collections > 0)
			add_kind_row(&table, "of them compacting", &figures->compacting);
		if (other->collections > 0 || other->pauses > 0)
			add_kind_row(&table, "other", other);
	}
	if (figures->kinds[GC_KIND_SYNC].pauses > 0)
		add_kind_row(&table, "sync", &figures->kinds[GC_KIND_SYNC]);
	add_kind_row(&table, "all", &figures->all);
	if (!(figures->process.capabilities & SEES_KINDS) && figures->global.collections > 0)
		add_kind_row(&table, "of them global", &figures->global);
	section_table(section, &table);
}

/* A length of 0 comes from a log's rounding, so its cell stays empty. */
static void build_percentiles(struct section *section, const struct report_view *view)
{
	struct table table = table_with("lrrrr", "Pause ms|p50|p90|p99|max");

	for (enum gc_kind k = GC_KIND_MINOR; k < GC_KIND_COUNT; k++) {
		struct percentiles percentiles = view->figures->kind_percentiles[k];

		if (view->figures->kinds[k].max_ns <= 0)
			continue;
		table_text(&table, gc_kind_name(k));
		table_label(&table, label_ms(percentiles.p50_ns ?: UNMEASURED));
		table_label(&table, label_ms(percentiles.p90_ns ?: UNMEASURED));
		table_label(&table, label_ms(percentiles.p99_ns ?: UNMEASURED));
		table_label(&table, label_ms(view->figures->kinds[k].max_ns));
	}
	section_table(section, &table);
}

static json_t *subset_json(const struct gc_sum *sum)
{
	if (sum->collections <= 0)
		return json_null();

	json_t *object = json_pack("{so}", "count", json_count(sum->collections));
	report_put_times(object, sum, (struct percentiles){ UNMEASURED, UNMEASURED, UNMEASURED });
	return object;
}

static json_t *json(const struct report_view *view)
{
	const struct figures *figures = view->figures;
	json_t *kinds = json_object();

	for (enum gc_kind k = 0; k < GC_KIND_COUNT; k++) {
		const struct gc_sum *kind = &figures->kinds[k];

		if (k != GC_KIND_MINOR && k != GC_KIND_MAJOR && kind->pauses <= 0 &&
		    kind->collections <= 0)
			continue;
		json_t *object = json_pack("{so}", "count", json_count(kind->collections));
		report_put_times(object, kind, figures->kind_percentiles[k]);
		if (k == GC_KIND_MAJOR) {
			json_put(object, "global", subset_json(&figures->global));
			json_put(object, "compacting", subset_json(&figures->compacting));
		}
		json_put(kinds, k ? gc_kind_name(k) : "other", object);
	}
	return kinds;
}

const struct section_builder kinds_section = { .build = build, .json = json };
const struct section_builder kind_percentiles_section = { .build = build_percentiles };
