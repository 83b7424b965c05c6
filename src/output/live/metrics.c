#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "base/text.h"
#include "output/live/live.h"

struct page {
	FILE *out;
	const char *name;
	bool has_labels; /* The series that is being printed does. */
};

static void print_label(struct page *page, const char *label, const char *value)
{
	CLEANUP_FREE char *text = text_printable(value);

	fprintf(page->out, "%c%s=\"", page->has_labels ? ',' : '{', label);
	page->has_labels = true;
	for (const char *c = text; *c; c++) {
		if (*c == '"' || *c == '\\')
			fputc('\\', page->out);
		fputc(*c, page->out);
	}
	fputc('"', page->out);
}

static void describe(struct page *page, const char *metric, const char *type, const char *help)
{
	fprintf(page->out, "# HELP pausewatch_%s %s\n# TYPE pausewatch_%s %s\n", metric, help,
		metric, type);
}

/* More labels may follow. A kind of GC_KIND_COUNT is none. */
static void begin_series(struct page *page, const char *metric, enum gc_kind kind)
{
	fprintf(page->out, "pausewatch_%s", metric);
	page->has_labels = false;
	if (page->name)
		print_label(page, "app", page->name);
	if (kind != GC_KIND_COUNT)
		print_label(page, "kind", gc_kind_name(kind) ?: "unknown");
}

static void end_series(struct page *page, int64_t value, bool is_time)
{
	if (page->has_labels)
		fputc('}', page->out);
	if (is_time)
		fprintf(page->out, " %" PRId64 ".%09" PRId64 "\n", value / NS_PER_S,
			value % NS_PER_S);
	else
		fprintf(page->out, " %" PRId64 "\n", value);
}

static void print_histogram(struct page *page, const char *metric, enum gc_kind kind,
			    const int64_t counts[LIVE_BUCKETS + 1], int64_t sum_ns)
{
	CLEANUP_FREE char *buckets = must_format("%s_bucket", metric);
	CLEANUP_FREE char *sum = must_format("%s_sum", metric);
	CLEANUP_FREE char *count = must_format("%s_count", metric);
	int64_t below = 0;

	for (size_t bucket = 0; bucket <= LIVE_BUCKETS; bucket++) {
		begin_series(page, buckets, kind);
		if (bucket < LIVE_BUCKETS)
			fprintf(page->out, ",le=\"%g\"", (double)live_bounds_ns[bucket] / NS_PER_S);
		else
			fputs(",le=\"+Inf\"", page->out);
		end_series(page, below += counts[bucket], false);
	}
	begin_series(page, sum, kind);
	end_series(page, sum_ns, true);
	begin_series(page, count, kind);
	end_series(page, below, false);
}

static void print_histograms(struct page *page, const struct live_totals *totals)
{
	describe(page, "gc_pause_seconds", "histogram",
		 "Wall time for which GC stopped the program.");
	for (enum gc_kind kind = 0; kind < GC_KIND_COUNT; kind++)
		if (totals->pauses[kind].expected)
			print_histogram(page, "gc_pause_seconds", kind, totals->pauses[kind].counts,
					totals->pauses[kind].sum.paused.wall_ns);
	describe(page, "gc_collection_paused_seconds", "histogram",
		 "Wall time of all the pauses of one collection.");
	for (enum gc_kind kind = 0; kind < GC_KIND_COUNT; kind++)
		if (totals->pauses[kind].expected && kind != GC_KIND_SYNC)
			print_histogram(page, "gc_collection_paused_seconds", kind,
					totals->collections[kind].counts,
					totals->collections[kind].paused_ns);
}

static void print_by_cause(struct page *page, const struct live_totals *totals, const char *metric,
			   const char *help, size_t offset)
{
	describe(page, metric, "counter", help);
	ARRAY_FOR_EACH(cause, totals->causes) {
		int64_t value;

		memcpy(&value, (const char *)cause + offset, sizeof(value));
		if (!measured(value))
			continue;
		begin_series(page, metric, cause->kind);
		print_label(page, "cause", cause->cause);
		end_series(page, value, strstr(metric, "seconds"));
	}
}

static void print_single(struct page *page, const char *metric, const char *help, int64_t value)
{
	describe(page, metric, text_ends_with(metric, "_total") ? "counter" : "gauge", help);
	begin_series(page, metric, GC_KIND_COUNT);
	end_series(page, value, strstr(metric, "seconds"));
}

static void print_memory(struct page *page, const struct live_totals *totals)
{
	static const char *const metrics[GAUGE_COUNT][2] = {
		[GAUGE_RSS] = { "memory_rss_bytes",
				"Resident memory; shared pages count in each process." },
		[GAUGE_PSS] = { "memory_pss_bytes", "Resident memory; shared pages count once." },
		[GAUGE_MALLOC_USED] = { "malloc_used_bytes", "What malloc has in use." },
		[GAUGE_MALLOC_FREE] = { "malloc_free_bytes", "What malloc holds free." },
		[GAUGE_HEAP] = { "heap_bytes", "The size of the collector's heap." },
		[GAUGE_LIVE_OBJECTS] = { "live_objects",
					 "Objects that survived the last major collection." },
	};
	struct gauge_values sums = gauge_values_unmeasured();
	int64_t largest = UNMEASURED;

	ARRAY_FOR_EACH(process, totals->running) {
		gauge_values_add(&sums, &process->memory);
		largest = measure_max(largest, process->memory.of[GAUGE_RSS]);
	}
	for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
		if (metrics[gauge][0] && measured(sums.of[gauge]))
			print_single(page, metrics[gauge][0], metrics[gauge][1], sums.of[gauge]);
	if (measured(largest))
		print_single(page, "memory_largest_rss_bytes",
			     "Resident memory of the largest process.", largest);
}

static void print_by_name(struct page *page, const struct live_requests *requests,
			  const char *metric, const char *help, size_t offset)
{
	describe(page, metric, "counter", help);
	ARRAY_FOR_EACH(item, requests->names.values) {
		const struct live_request_name *entry = *item;
		int64_t value;

		memcpy(&value, (const char *)entry + offset, sizeof(value));
		begin_series(page, metric, GC_KIND_COUNT);
		print_label(page, "request", entry->name);
		end_series(page, value, strstr(metric, "seconds"));
	}
}

static void print_requests(struct page *page, const struct live_totals *totals)
{
	const struct live_requests *requests = &totals->requests;

	print_single(page, "requests_total", "Requests and jobs that have ended.", requests->count);
	print_single(page, "request_seconds_total", "Their wall time.", requests->total_ns);
	print_single(page, "requests_lost_total", "Requests that the other metrics lack.",
		     requests->lost);
	print_by_name(page, requests, "named_requests_total", "Requests and jobs, by name.",
		      offsetof(struct live_request_name, count));
	print_by_name(page, requests, "named_request_seconds_total", "Their wall time.",
		      offsetof(struct live_request_name, total_ns));
	if (totals->has_hidden_heaps)
		return;
	print_by_name(page, requests, "gc_suffered_seconds_total",
		      "Pauses while requests ran, counted once for each request.",
		      offsetof(struct live_request_name, suffered_ns));
	print_by_name(page, requests, "gc_triggered_seconds_total",
		      "The part of those pauses that ran on the request's own thread.",
		      offsetof(struct live_request_name, triggered_ns));
	describe(page, "gc_in_requests_seconds_total", "counter",
		 "Wall time of the pauses that stopped at least one request.");
	for (enum gc_kind kind = 0; kind < GC_KIND_COUNT; kind++) {
		if (!totals->pauses[kind].expected)
			continue;
		begin_series(page, "gc_in_requests_seconds_total", kind);
		end_series(page, requests->paused_ns[kind], true);
	}
}

void live_print_metrics(FILE *out, const struct live_totals *totals, const char *name,
			int64_t now_unix_ns)
{
	struct page page = { .out = out, .name = name };

	print_histograms(&page, totals);
	print_by_cause(&page, totals, "gc_collections_total", "Collections that have ended.",
		       offsetof(struct live_cause, sum.collections));
	print_by_cause(&page, totals, "gc_mark_seconds_total", "Wall time that they spent marking.",
		       offsetof(struct live_cause, sum.counted_mark_ns));
	print_by_cause(&page, totals, "gc_sweep_seconds_total",
		       "Wall time that they spent sweeping.",
		       offsetof(struct live_cause, sum.counted_sweep_ns));
	if (totals->safepoint_ns)
		print_single(&page, "safepoint_seconds_total",
			     "Wall time for which a JVM was stopped, for GC or not, with the wait "
			     "for its threads.",
			     totals->safepoint_ns);
	if (totals->knows_missed)
		print_single(&page, "gc_missed_collections_total",
			     "Collections that the runtime counted and the other metrics lack.",
			     totals->missed_collections);
	print_single(&page, "gc_incomplete_processes_total",
		     "Processes in which Ractors hid collections, or the wait for them.",
		     totals->hiding_processes);
	if (totals->requests.expected)
		print_requests(&page, totals);
	if (totals->allocated_objects && !totals->has_hidden_heaps)
		print_single(&page, "allocated_objects_total",
			     "Objects allocated, as of each process's last pause.",
			     totals->allocated_objects);
	if (totals->allocated_bytes)
		print_single(&page, "allocated_bytes_total",
			     "What the heap grew by between pauses.", totals->allocated_bytes);
	print_memory(&page, totals);
	print_single(&page, "dropped_events_total", "Events lost to a full ring.",
		     totals->dropped_events);
	print_single(&page, "processes", "Processes being recorded.",
		     (int64_t)totals->running.count);
	print_single(&page, "last_update_timestamp_seconds", "When these figures were taken.",
		     now_unix_ns);
}
