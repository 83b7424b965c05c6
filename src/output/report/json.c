#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "output/format/label.h"
#include "output/profile/profile.h"
#include "output/report/report.h"
#include "runtimes/runtime.h"

#define REPORT_FORMAT 1

static json_t *mean_ms(int64_t total_ns, int64_t count)
{
	bool known = measured(total_ns) && count > 0;

	return json_number(known ? (double)total_ns / (double)count / NS_PER_MS : NAN);
}

static json_t *time_json(int64_t epoch_ns, int64_t ns)
{
	bool known = measured(epoch_ns) && measured(ns);

	return known ? json_string(label_iso_time(epoch_ns, ns).text) : json_null();
}

static json_t *phase_json(struct cost cost, int64_t counted_ns, int64_t collections)
{
	return json_pack("{so so so}", "wall_ms", json_ms(cost.wall_ns), "cpu_ms",
			 json_ms(cost.cpu_ns), "mean_wall_ms", mean_ms(counted_ns, collections));
}

static void put_times(json_t *object, const struct gc_sum *kind, struct percentiles percentiles)
{
	json_t *pauses = json_object();

	json_put(pauses, "count", json_count(kind->pauses));
	json_put(pauses, "total_ms", json_ms(kind->paused.wall_ns));
	json_put(pauses, "total_resolution_ms", json_ms(kind->resolution_ns));
	json_put(pauses, "cpu_ms", json_ms(kind->paused.cpu_ns));
	json_put(pauses, "mean_ms", mean_ms(kind->paused.wall_ns, kind->pauses));
	json_put(pauses, "max_ms", json_ms(kind->max_ns));
	json_put(pauses, "p50_ms", json_ms(percentiles.p50_ns));
	json_put(pauses, "p90_ms", json_ms(percentiles.p90_ns));
	json_put(pauses, "p99_ms", json_ms(percentiles.p99_ns));
	json_put(object, "pauses", pauses);
	json_put(object, "mark", phase_json(kind->mark, kind->counted_mark_ns, kind->collections));
	json_put(object, "sweep",
		 phase_json(kind->sweep, kind->counted_sweep_ns, kind->collections));
}

static json_t *kinds_json(const struct figures *figures)
{
	json_t *kinds = json_object();

	for (enum gc_kind k = 0; k < GC_KIND_COUNT; k++) {
		const struct gc_sum *kind = &figures->kinds[k];

		if (k != GC_KIND_MINOR && k != GC_KIND_MAJOR && kind->pauses <= 0 &&
		    kind->collections <= 0)
			continue;
		json_t *object = json_pack("{so}", "count", json_count(kind->collections));
		put_times(object, kind, figures->kind_percentiles[k]);
		json_put(kinds, k ? gc_kind_name(k) : "other", object);
	}
	return kinds;
}

static json_t *collections_json(const struct figures *figures)
{
	json_t *object = json_object();

	json_put(object, "count", json_count(figures->all.collections));
	json_put(object, "minor", json_count(figures->kinds[GC_KIND_MINOR].collections));
	json_put(object, "major", json_count(figures->kinds[GC_KIND_MAJOR].collections));
	json_put(object, "missed", json_count(figures->process.missed_collections));
	json_put(object, "compacting", json_count(figures->compactions));
	json_put(object, "under_way", json_count(figures->under_way));
	json_put(object, "unfinished", json_count(figures->unfinished));
	return object;
}

static json_t *cost_json(struct cost cost)
{
	return json_pack("{so so}", "wall_ms", json_ms(cost.wall_ns), "cpu_ms",
			 json_ms(cost.cpu_ns));
}

static json_t *spans_json(const struct span_figures *spans)
{
	if (!spans->count)
		return json_null();
	return json_pack("{so so so}", "count", json_count(spans->count), "total_ms",
			 json_ms(spans->total_ns), "max_ms", json_ms(spans->max_ns));
}

static json_t *safepoint_sum_json(struct safepoint_sum sum)
{
	return json_pack("{so so so so}", "count", json_count(sum.count), "total_ms",
			 json_ms(sum.total_ns), "reaching_ms", json_ms(sum.reaching_ns), "max_ms",
			 json_ms(sum.count ? sum.max_ns : UNMEASURED));
}

static json_t *safepoints_json(const struct safepoint_figures *safepoints)
{
	if (!safepoints->all.count)
		return json_null();

	json_t *object = safepoint_sum_json(safepoints->all), *operations = json_array();
	ARRAY_FOR_EACH(operation, safepoints->operations) {
		json_t *entry = json_pack("{so}", "name", json_text(operation->name));

		json_object_update_new(entry, safepoint_sum_json(operation->sum));
		json_array_append_new(operations, entry);
	}
	json_put(object, "gc", safepoint_sum_json(safepoints->gc));
	json_put(object, "other", safepoint_sum_json(safepoints->other));
	json_put(object, "operations", operations);
	return object;
}

static json_t *stopped_json(const struct figures *figures)
{
	if (!measured(figures->stopped.total_ns))
		return json_null();
	return json_pack("{so so so sb so}", "total_ms", json_ms(figures->stopped.total_ns),
			 "max_ms", json_ms(figures->stopped.max_ns), "share",
			 json_number(figures_stopped_share(figures)), "well_above_pauses",
			 figures_stops_dominate(figures), "safepoints",
			 safepoints_json(&figures->safepoints));
}

static json_t *account_json(const struct account *own)
{
	json_t *object = json_object();

	json_put(object, "count", json_count(own->collections));
	json_put(object, "minor", json_count(measure_difference(own->collections, own->major)));
	json_put(object, "major", json_count(own->major));
	json_put(object, "count_before", json_count(own->collections_before));
	json_put(object, "total_time_ms", json_ms(own->gc_cpu_ns));
	json_put(object, "total_time_resolution_ms", json_ms(own->gc_cpu_resolution_ns));
	if (!measured(own->mutator.cpu_ns) && !measured(own->allocated_bytes))
		return object;
	json_put(object, "init", cost_json(own->init));
	json_put(object, "mutator", cost_json(own->mutator));
	json_put(object, "concurrent", cost_json(own->concurrent));
	json_put(object, "total", cost_json(own->total));
	json_put(object, "productivity", json_number(account_productivity(own, false)));
	json_put(object, "allocated_bytes", json_count(own->allocated_bytes));
	json_put(object, "memory_bytes", json_count(own->memory_bytes));
	json_put(object, "max_residency_bytes", json_count(own->max_residency_bytes));
	json_put(object, "mean_residency_bytes", json_count(own->mean_residency_bytes));
	json_put(object, "residency_samples", json_count(own->residency_samples));
	return object;
}

static json_t *heap_json(const struct figures *figures)
{
	json_t *object = json_object();

	json_put(object, "allocated_objects", json_count(figures->allocated_objects));
	json_put(object, "objects_per_second", json_number(figures->objects_per_second));
	json_put(object, "first_slots", json_count(figures->first_heap_slots));
	json_put(object, "last_slots", json_count(figures->last_heap_slots));
	json_put(object, "last_live_slots", json_count(figures->last_live_slots));
	json_put(object, "first_used_bytes", json_count(figures->first_used_bytes));
	json_put(object, "last_used_bytes", json_count(figures->last_used_bytes));
	json_put(object, "peak_bytes", json_count(figures->peak_heap_bytes));
	return object;
}

static json_t *histogram_json(const struct figures *figures)
{
	json_t *array = json_array();
	int64_t bound_ns = 10 * NS_PER_US;

	for (size_t b = 0; b < HISTOGRAM_BUCKETS; b++, bound_ns *= 10)
		json_array_append_new(
			array, json_pack("{so so}", "below_ms",
					 json_ms(b < HISTOGRAM_BUCKETS - 1 ? bound_ns : UNMEASURED),
					 "count", json_count(figures->histogram[b])));
	return array;
}

static json_t *utilisation_json(const struct figures *figures, struct utilisation_windows windows)
{
	json_t *array = json_array();

	for (size_t w = 0; w < windows.count; w++)
		json_array_append_new(array,
				      json_pack("{so so}", "window_ms", json_ms(windows.ns[w]),
						"minimum", json_number(figures->utilisation[w])));
	return array;
}

static json_t *causes_json(const struct summary *summary, const struct figures *figures)
{
	json_t *array = json_array();

	ARRAY_FOR_EACH(cause, figures->causes) {
		CLEANUP_FREE char *setting = NULL;
		const char *words = report_explain_cause(summary, figures, cause, &setting);
		json_t *object = json_object();

		json_put(object, "cause", json_text(cause->cause));
		json_put(object, "description", json_text(words));
		json_put(object, "setting", json_text(setting));
		json_put(object, "kind", json_text(gc_kind_name(cause->kind)));
		json_put(object, "count", json_count(cause->collections));
		json_put(object, "total_ms", json_ms(cause->paused_ns));
		json_array_append_new(array, object);
	}
	return array;
}

static json_t *longest_json(const struct figures *figures)
{
	json_t *array = json_array();

	ARRAY_FOR_EACH(entry, figures->longest) {
		json_t *object = json_object();

		json_put(object, "wall_ms", json_ms(entry->pause.paused.wall_ns));
		json_put(object, "cpu_ms", json_ms(entry->pause.paused.cpu_ns));
		json_put(object, "start_ms", json_ms(entry->pause.start_ns));
		json_put(object, "time", time_json(entry->epoch_ns, entry->pause.start_ns));
		json_put(object, "pid", json_count(entry->pid));
		json_put(object, "name", json_text(entry->name));
		json_put(object, "thread", json_count(entry->pause.thread));
		json_put(object, "collection", json_count(entry->number));
		json_put(object, "kind", json_text(gc_kind_name(entry->pause.kind)));
		json_put(object, "cause", json_text(entry->cause));
		json_array_append_new(array, object);
	}
	return array;
}

static void put_identity(json_t *object, const struct process *process)
{
	static const char *const endings[ENDING_COUNT] = {
		[ENDING_EXIT] = "exit",
		[ENDING_EXEC] = "exec",
		[ENDING_DETACH] = "detach",
	};

	json_put(object, "pid", json_count(process->pid));
	json_put(object, "parent_pid", json_count(process->parent_pid));
	json_put(object, "title", json_text(process->title));
	json_put(object, "runtime", json_text(process->runtime));
	json_put(object, "version", json_text(process->version));
	json_put(object, "description", json_text(process->description));
	json_put(object, "source", json_text(process->origin));
	json_put(object, "started", time_json(process->epoch_ns, process->start_ns));
	json_put(object, "start_ms", json_ms(process->start_ns));
	json_put(object, "ending", json_text(endings[process->ending]));
}

static json_t *put_figures(json_t *object, const struct figures *figures,
			   const struct summary *summary)
{
	json_put(object, "elapsed_ms", json_ms(figures->elapsed_ns));
	json_put(object, "gc_share", json_number(figures_share(figures)));
	json_put(object, "collections", collections_json(figures));
	json_put(object, "dropped_events", json_count(figures->process.dropped_events));
	json_put(object, "lower_bounds", json_boolean(figures_are_incomplete(figures)));
	put_times(object, &figures->all, figures->percentiles);
	json_put(json_object_get(object, "pauses"), "cpu_resolution_ms",
		 json_ms(process_cpu_resolution_ns(&figures->process)));
	json_put(object, "stopped", stopped_json(figures));
	json_put(object, "by_kind", kinds_json(figures));
	json_put(object, "concurrent", spans_json(&figures->concurrent));
	json_put(object, "stalls", spans_json(&figures->stalls));
	json_put(object, "own", account_json(&figures->process.account));
	json_put(object, "heap", heap_json(figures));
	json_put(object, "histogram",
		 measured(figures->percentiles.p50_ns) ? histogram_json(figures) : json_null());
	json_put(object, "utilisation", utilisation_json(figures, summary_windows(summary)));
	json_put(object, "causes", causes_json(summary, figures));
	json_put(object, "longest_pauses", longest_json(figures));
	return object;
}

json_t *report_process_json(const struct summary *summary, const struct figures *figures)
{
	json_t *object = json_object();

	put_identity(object, &figures->process);
	return put_figures(object, figures, summary);
}

json_t *report_json_with(const struct summary *summary, json_t *processes)
{
	CLEANUP(strings_clear) struct strings notes = { 0 };
	json_t *total = json_null();

	if (summary_process_count(summary))
		total = put_figures(json_object(), summary_total(summary), summary);
	report_notes(summary, &notes);
	return json_pack("{si so so so so}", "format", REPORT_FORMAT, "processes", processes,
			 "total", total, "profile", profile_json(summary_profile(summary)), "notes",
			 json_texts(&notes));
}

/* As json_print prints it, without the last newline. Takes the value; the caller frees the text. */
static char *printed(json_t *value)
{
	char *text = NULL;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	json_print(out, value);
	fclose(out);
	text[size - 1] = '\0';
	return text;
}

void report_print_json(FILE *out, const struct summary *summary)
{
	CLEANUP_FREE char *frame = printed(report_json_with(summary, json_array()));
	/* Only the format's number comes before the array of processes. */
	const char *array_end = must(strchr(frame, ']'));
	size_t count = summary_process_count(summary);

	fwrite(frame, 1, (size_t)(array_end - frame), out);
	for (size_t i = 0; i < count; i++) {
		CLEANUP_FREE char *entry =
			printed(report_process_json(summary, summary_process(summary, i)));

		fputs(i ? "," : "", out);
		for (char *rest = entry; rest;)
			fprintf(out, "\n    %s", strsep(&rest, "\n"));
	}
	fprintf(out, "%s%s\n", count ? "\n  " : "", array_end);
}
