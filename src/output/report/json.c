#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "output/report/report.h"
#include "output/report/sections.h"
#include "runtimes/runtime.h"

#define REPORT_FORMAT 1

json_t *report_mean_ms_json(int64_t total_ns, int64_t count)
{
	bool known = measured(total_ns) && count > 0;

	return json_number(known ? (double)total_ns / (double)count / NS_PER_MS : NAN);
}

json_t *report_time_json(int64_t epoch_ns, int64_t ns)
{
	bool known = measured(epoch_ns) && measured(ns);

	return known ? json_string(label_iso_time(epoch_ns, ns).text) : json_null();
}

static json_t *phase_json(struct cost cost, int64_t counted_ns, int64_t collections)
{
	return json_pack("{so so so}", "wall_ms", json_ms(cost.wall_ns), "cpu_ms",
			 json_ms(cost.cpu_ns), "mean_wall_ms",
			 report_mean_ms_json(counted_ns, collections));
}

void report_put_times(json_t *object, const struct gc_sum *kind, struct percentiles percentiles)
{
	json_t *pauses = json_object();

	json_put(pauses, "count", json_count(kind->pauses));
	json_put(pauses, "total_ms", json_ms(kind->paused.wall_ns));
	json_put(pauses, "total_resolution_ms", json_ms(kind->resolution_ns));
	json_put(pauses, "cpu_ms", json_ms(kind->paused.cpu_ns));
	json_put(pauses, "mean_ms", report_mean_ms_json(kind->paused.wall_ns, kind->pauses));
	json_put(pauses, "max_ms", json_ms(kind->max_ns));
	json_put(pauses, "p50_ms", json_ms(percentiles.p50_ns));
	json_put(pauses, "p90_ms", json_ms(percentiles.p90_ns));
	json_put(pauses, "p99_ms", json_ms(percentiles.p99_ns));
	json_put(object, "pauses", pauses);
	json_put(object, "mark", phase_json(kind->mark, kind->counted_mark_ns, kind->collections));
	json_put(object, "sweep",
		 phase_json(kind->sweep, kind->counted_sweep_ns, kind->collections));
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
	json_put(object, "started", report_time_json(process->epoch_ns, process->start_ns));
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
	report_put_times(object, &figures->all, figures->percentiles);
	json_put(json_object_get(object, "pauses"), "cpu_resolution_ms",
		 json_ms(process_cpu_resolution_ns(&figures->process)));
	section_rows_put_json(object, &(struct report_view){ summary, figures, true }, false);
	return object;
}

static json_t *process_json(const struct summary *summary, const struct figures *figures)
{
	json_t *object = json_object();

	put_identity(object, &figures->process);
	return put_figures(object, figures, summary);
}

/* The report with an empty array of processes. */
static json_t *frame_json(const struct summary *summary)
{
	const struct report_view view = { summary, summary_total(summary), true };
	json_t *total = summary_process_count(summary)
				? put_figures(json_object(), view.figures, summary)
				: json_null();
	json_t *object =
		json_pack("{si s[] so}", "format", REPORT_FORMAT, "processes", "total", total);

	section_rows_put_json(object, &view, true);
	return object;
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
	CLEANUP_FREE char *frame = printed(frame_json(summary));
	/* Only the format's number comes before the array of processes. */
	const char *array_end = must(strchr(frame, ']'));
	size_t count = summary_process_count(summary);

	fwrite(frame, 1, (size_t)(array_end - frame), out);
	for (size_t i = 0; i < count; i++) {
		CLEANUP_FREE char *entry =
			printed(process_json(summary, summary_process(summary, i)));

		fputs(i ? "," : "", out);
		for (char *rest = entry; rest;)
			fprintf(out, "\n    %s", strsep(&rest, "\n"));
	}
	fprintf(out, "%s%s\n", count ? "\n  " : "", array_end);
}
