/* GC time by request name, and the pauses inside and between requests. */
#include <math.h>

#include "base/json.h"
#include "output/report/sections.h"

#define SHOWN_NAMES 5

static double gc_share(const struct request_figures *figures)
{
	bool known = measured(figures->costs.suffered_ns) && figures->total_ns > 0;

	return known ? (double)figures->costs.suffered_ns / (double)figures->total_ns : NAN;
}

static void add_heading(struct section *section, const struct request_report *report)
{
	CLEANUP_FREE char *text = NULL;

	sentence_add(&text, "%s", label_plural(report->all.count, "request", "requests").text);
	if (isfinite(gc_share(&report->all)))
		sentence_add(&text, ": GC was %s of their time",
			     label_percent(gc_share(&report->all)).text);
	else if (!measured(report->all.costs.suffered_ns))
		sentence_add(&text, ": which pauses stopped them is unknown");
	if (report->tail_with_major > 0)
		sentence_add(&text, ". Major collections paused %s",
			     label_slowest(report->tail_with_major, report->tail_count).text);
	else if (measured(report->tail_with_major))
		sentence_add(&text, ". No major collection paused the slowest 1%%");
	section_heading(section, "%s.", text);
	if (measured(report->inside.paused_ns))
		section_paragraph(section,
				  "Pauses took %s inside requests, and %s between them, where they "
				  "are harmless.",
				  label_duration(report->inside.paused_ns).text,
				  label_duration(report->between.paused_ns).text);
}

static int64_t mean(int64_t total, int64_t count)
{
	return measured(total) ? (total + count / 2) / count : UNMEASURED;
}

static void add_name(struct table *table, const struct request_figures *figures)
{
	table_text(table, figures->name);
	table_label(table, label_count(figures->count));
	table_label(table, label_ms(figures->p50_ns));
	table_label(table, label_ms(figures->p99_ns));
	table_label(table, label_ms(figures->p99_without_gc_ns));
	table_label(table, label_mean_ms(figures->costs.suffered_ns, figures->count));
	table_label(table, label_mean_ms(figures->costs.triggered_ns, figures->count));
	table_label(table, label_count(mean(figures->costs.objects, figures->count)));
	table_label(table, label_bytes(mean(figures->costs.bytes, figures->count)));
}

static void build(struct section *section, const struct report_view *view)
{
	const struct request_report *report = summary_requests(view->summary);

	if (!report)
		return;
	if (!report->all.count) {
		section_paragraph(
			section,
			"No request was seen. Rails, puma, unicorn, Active Job and Sidekiq are "
			"recognised; for anything else, use --request-method.");
		return;
	}

	struct table table = table_with(
		"lrrrrrrrr",
		"Request, ms each|count|p50|p99|p99 no GC|suffered|triggered|objects|bytes");
	size_t count = report->names.count;
	size_t shown = view->details || count <= SHOWN_NAMES + 1 ? count : SHOWN_NAMES;

	add_heading(section, report);
	for (size_t i = 0; i < shown; i++)
		add_name(&table, &report->names.items[i]);
	section_table(section, &table);
	if (shown < count)
		section_paragraph(section, "And %s more names, which suffered less GC in all.",
				  label_count((int64_t)(count - shown)).text);
	if (view->details)
		section_paragraph(
			section, "A request suffers every pause of its process, and triggers those "
				 "on its own thread. The columns from \"suffered\" on are means "
				 "for one request.");
}

static json_t *put_figures(json_t *object, const struct request_figures *figures)
{
	json_put(object, "count", json_count(figures->count));
	json_put(object, "total_ms", json_ms(figures->total_ns));
	json_put(object, "p50_ms", json_ms(figures->p50_ns));
	json_put(object, "p99_ms", json_ms(figures->p99_ns));
	json_put(object, "p99_without_gc_ms", json_ms(figures->p99_without_gc_ns));
	json_put(object, "gc_suffered_ms", json_ms(figures->costs.suffered_ns));
	json_put(object, "gc_triggered_ms", json_ms(figures->costs.triggered_ns));
	json_put(object, "gc_share", json_number(gc_share(figures)));
	json_put(object, "objects",
		 json_count(figures->count ? figures->costs.objects : UNMEASURED));
	json_put(object, "bytes", json_count(figures->count ? figures->costs.bytes : UNMEASURED));
	return object;
}

static json_t *names_json(const struct report_view *view)
{
	const struct request_report *report = summary_requests(view->summary);

	if (!report)
		return json_null();

	json_t *array = json_array();
	ARRAY_FOR_EACH(figures, report->names)
		json_array_append_new(
			array,
			put_figures(json_pack("{so}", "name", json_text(figures->name)), figures));
	return array;
}

static json_t *place_json(const struct pauses_by_place *place)
{
	return json_pack("{so so so}", "paused_ms", json_ms(place->paused_ns), "majors",
			 json_count(place->majors), "major_ms", json_ms(place->major_ns));
}

static json_t *totals_json(const struct report_view *view)
{
	const struct request_report *report = summary_requests(view->summary);

	if (!report)
		return json_null();

	json_t *object = put_figures(json_object(), &report->all);
	json_put(object, "inside", place_json(&report->inside));
	json_put(object, "between", place_json(&report->between));
	json_put(object, "slowest_percent",
		 json_pack("{so so}", "count", json_count(report->tail_count), "met_major",
			   json_count(report->tail_with_major)));
	json_put(object, "lost", json_count(report->lost));
	return object;
}

const struct section_builder requests_section = { .build = build, .json = names_json };
const struct section_builder request_totals_section = { .json = totals_json };
