/*
 * Trace viewers expect the slices of a thread to nest like calls, and drop those that only overlap.
 * So each track has several lanes, which the viewer sees as threads. A slice goes to the first lane
 * that is free at its start.
 */
#include "output/export/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/json.h"
#include "output/format/label.h"
#include "wire/hash.h"

/* Linux has no pid or thread id from here on, so ours cannot be mistaken for one. */
#define FIRST_MADE_UP_ID (INT64_C(1) << 22)
#define REQUESTS "requests"

struct lane {
	int64_t tid, free_from_ns;
};

struct track {
	ARRAY(struct lane) lanes;
};

struct traced_process {
	int64_t pid;
	int64_t shown_pid; /* 0 until something of it is written. */
	int64_t last_collection; /* That of its latest pause. */
};

struct trace {
	FILE *out;
	ARRAY(struct traced_process) by_id;
	struct dictionary tracks, taken_pids, taken_tids;
	int64_t made_up_ids, written, untimed;
};

struct slice {
	int64_t process, thread;
	const char *category, *name;
	int64_t start_ns, wall_ns;
};

struct trace *trace_create(FILE *out)
{
	struct trace *trace = must_calloc(1, sizeof(*trace));

	trace->out = out;
	return trace;
}

void trace_destroy(struct trace *trace)
{
	if (!trace)
		return;
	ARRAY_FOR_EACH(track, trace->tracks.values)
		free(((struct track *)*track)->lanes.items);
	dictionary_deinit(&trace->tracks);
	dictionary_deinit(&trace->taken_pids);
	dictionary_deinit(&trace->taken_tids);
	free(trace->by_id.items);
	free(trace);
}

/* The real id, unless there is none or it is in use, as after an exec. */
static int64_t claim_id(struct trace *trace, struct dictionary *taken, int64_t id)
{
	if (id < 1 || id >= FIRST_MADE_UP_ID || dictionary_find(taken, &id, sizeof(id)))
		return FIRST_MADE_UP_ID + trace->made_up_ids++;
	dictionary_add(taken, &id, sizeof(id), 1);
	return id;
}

static int64_t shown_pid(struct trace *trace, int64_t id)
{
	struct traced_process *process = &trace->by_id.items[id];

	if (!process->shown_pid)
		process->shown_pid = claim_id(trace, &trace->taken_pids, process->pid);
	return process->shown_pid;
}

static void print_json(FILE *out, const char *key, json_t *value)
{
	fprintf(out, ",\"%s\":", key);
	json_dumpf(must(value), out, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
	json_decref(value);
}

static void print_microseconds(FILE *out, const char *key, int64_t ns)
{
	fprintf(out, ",\"%s\":%" PRId64 ".%03" PRId64, key, ns / 1000, ns % 1000);
}

/* Takes the arguments. */
static void print_event(struct trace *trace, char type, const struct slice *slice, int64_t tid,
			json_t *arguments)
{
	fputs(trace->written++ ? ",\n" : "{\"traceEvents\":[\n", trace->out);
	fprintf(trace->out, "{\"ph\":\"%c\",\"cat\":\"%s\",\"pid\":%" PRId64 ",\"tid\":%" PRId64,
		type, slice->category, shown_pid(trace, slice->process), tid);
	print_json(trace->out, "name", json_text(slice->name));
	print_microseconds(trace->out, "ts", slice->start_ns);
	if (type == 'X')
		print_microseconds(trace->out, "dur", slice->wall_ns);
	print_json(trace->out, "args", arguments);
	fputc('}', trace->out);
}

static void print_name(struct trace *trace, const char *what, int64_t process, int64_t tid,
		       const char *name)
{
	struct slice slice = { .process = process, .category = "__metadata", .name = what };

	print_event(trace, 'M', &slice, tid, json_pack("{so}", "name", json_text(name)));
}

static struct lane *free_lane(struct trace *trace, const struct slice *slice)
{
	const char *prefix = strcmp(slice->category, REQUESTS) ? "GC " : "";
	CLEANUP_FREE char *name = measured(slice->thread)
					  ? must_format("%s%s, thread %" PRId64, prefix,
							slice->category, slice->thread)
					  : must_format("%s%s", prefix, slice->category);
	int64_t key[] = { slice->process, slice->thread,
			  (int64_t)hash_bytes(HASH_SEED, slice->category,
					      strlen(slice->category)) };
	struct track *track =
		dictionary_find(&trace->tracks, key, sizeof(key))
			?: dictionary_add(&trace->tracks, key, sizeof(key), sizeof(*track));

	ARRAY_FOR_EACH(lane, track->lanes)
		if (lane->free_from_ns <= slice->start_ns)
			return lane;

	struct lane *lane = ARRAY_PUSH(track->lanes);
	lane->tid = claim_id(trace, &trace->taken_tids, slice->thread);
	print_name(trace, "thread_name", slice->process, lane->tid, name);
	return lane;
}

/* Takes the arguments. Returns the thread that shows it, or 0 if its time is not known. */
static int64_t print_slice(struct trace *trace, const struct slice *slice, json_t *arguments)
{
	if (!measured(slice->start_ns) || !measured(slice->wall_ns)) {
		json_decref(arguments);
		return 0;
	}

	struct lane *lane = free_lane(trace, slice);
	lane->free_from_ns = slice->start_ns + slice->wall_ns;
	print_event(trace, 'X', slice, lane->tid, arguments);
	return lane->tid;
}

static void put_known(json_t *arguments, const char *key, json_t *value)
{
	if (!json_is_null(value))
		json_put(arguments, key, value);
}

/*
 * We know how long marking and sweeping took in a pause, but not their order. It is mark, then
 * sweep, unless this is a collection's first pause, which may begin with the rest of the previous
 * sweep. Phases are drawn only if their order is certain and they fill the pause.
 */
static bool phases_have_a_place(const struct traced_process *process, const struct pause *pause)
{
	int64_t mark_ns = measure_max(pause->mark.wall_ns, 0);
	int64_t sweep_ns = measure_max(pause->sweep.wall_ns, 0);

	if (mark_ns + sweep_ns != pause->paused.wall_ns)
		return false;
	return !mark_ns || !sweep_ns || pause->collection == 1 ||
	       (pause->collection > 0 && pause->collection == process->last_collection);
}

static void print_phases(struct trace *trace, const struct pause *pause, int64_t tid)
{
	struct slice mark = { .process = pause->process,
			      .category = "phases",
			      .name = "mark",
			      .start_ns = pause->start_ns,
			      .wall_ns = measure_max(pause->mark.wall_ns, 0) };
	struct slice sweep = mark;

	sweep.name = "sweep";
	sweep.start_ns += mark.wall_ns;
	sweep.wall_ns = pause->sweep.wall_ns;
	if (mark.wall_ns > 0)
		print_event(trace, 'X', &mark, tid, json_object());
	if (sweep.wall_ns > 0)
		print_event(trace, 'X', &sweep, tid, json_object());
}

static void take_pause(struct trace *trace, const struct pause *pause)
{
	struct traced_process *process = &trace->by_id.items[pause->process];
	CLEANUP_FREE char *by_kind = must_format("%s pause", gc_kind_name(pause->kind) ?: "GC");
	struct slice slice = { .process = pause->process,
			       .thread = pause->thread,
			       .category = "pauses",
			       .name = pause->name ?: by_kind,
			       .start_ns = pause->start_ns,
			       .wall_ns = pause->paused.wall_ns };
	json_t *arguments = json_object();

	put_known(arguments, "kind", json_text(gc_kind_name(pause->kind)));
	put_known(arguments, "cpu_ms", json_ms(pause->paused.cpu_ns));
	put_known(arguments, "mark_ms", json_ms(pause->mark.wall_ns));
	put_known(arguments, "sweep_ms", json_ms(pause->sweep.wall_ns));

	int64_t tid = print_slice(trace, &slice, arguments);
	if (!tid)
		trace->untimed++;
	else if (phases_have_a_place(process, pause))
		print_phases(trace, pause, tid);
	process->last_collection = pause->collection;
}

static void take_span(struct trace *trace, const struct span *span)
{
	static const struct {
		const char *category, *name;
	} labels[SPAN_TYPE_COUNT] = {
		[SPAN_CONCURRENT] = { "concurrent", "concurrent phase" },
		[SPAN_STALL] = { "stalls", "stall" },
		[SPAN_GC_SAFEPOINT] = { "safepoints", "safepoint for GC" },
		[SPAN_OTHER_SAFEPOINT] = { "safepoints", "safepoint" },
		[SPAN_REACHING_SAFEPOINT] = { "safepoint waits", "reaching a safepoint" },
		[SPAN_CONCURRENT_RESUMED] = { "concurrent", "concurrent phase" },
	};
	struct slice slice = { .process = span->process,
			       .thread = UNMEASURED,
			       .category = labels[span->type].category,
			       .name = span->name ?: labels[span->type].name,
			       .start_ns = span->start_ns,
			       .wall_ns = span->wall_ns };

	trace->untimed += !print_slice(trace, &slice, json_object());
}

static void take_request(struct trace *trace, const struct request *request)
{
	struct slice slice = { .process = request->process,
			       .thread = request->thread,
			       .category = REQUESTS,
			       .name = request->name,
			       .start_ns = request->start_ns,
			       .wall_ns = request->wall_ns };

	print_slice(trace, &slice, json_object());
}

static void print_counter(struct trace *trace, const struct collection *collection,
			  const char *name, const char *unit, int64_t time_ns, int64_t value)
{
	struct slice slice = { .process = collection->process,
			       .category = "heap",
			       .name = name,
			       .start_ns = time_ns };

	if (measured(time_ns) && measured(value))
		print_event(trace, 'C', &slice, 0, json_pack("{so}", unit, json_count(value)));
}

static void take_collection(struct trace *trace, const struct collection *collection)
{
	int64_t start_ns = collection->start_ns, end_ns = collection->end_ns;
	CLEANUP_FREE char *name =
		must_format("%s collection%s", gc_kind_name(collection->kind) ?: "GC",
			    collection->extent == EXTENT_WHOLE ? "" : ", seen in part");
	struct slice slice = { .process = collection->process,
			       .thread = UNMEASURED,
			       .category = "collections",
			       .name = name,
			       .start_ns = start_ns,
			       .wall_ns = measure_difference(end_ns, start_ns) };
	json_t *arguments = json_object();

	put_known(arguments, "number", json_count(collection->number));
	put_known(arguments, "cause", json_text(collection->cause));
	put_known(arguments, "major_cause", json_text(collection->major_cause));
	put_known(arguments, "heap", json_text(collection->heap));
	put_known(arguments, "paused_ms", json_ms(collection->paused.wall_ns));
	print_slice(trace, &slice, arguments);
	print_counter(trace, collection, "heap used", "bytes", start_ns,
		      collection->used_before_bytes);
	print_counter(trace, collection, "heap used", "bytes", end_ns,
		      collection->used_after_bytes);
	print_counter(trace, collection, "heap size", "bytes", end_ns, collection->heap_bytes);
	print_counter(trace, collection, "heap capacity", "slots", end_ns, collection->heap_slots);
	print_counter(trace, collection, "live before GC", "slots", start_ns,
		      collection->live_slots_before);
	print_counter(trace, collection, "survived GC", "slots", end_ns,
		      collection->live_slots_after);
}

static void take_event(void *self, struct event event)
{
	struct trace *trace = self;

	switch (event.type) {
	case EVENT_PROCESS:
		ARRAY_AT(trace->by_id, (size_t)event.process->id)->pid = event.process->pid;
		break;
	case EVENT_PAUSE:
		take_pause(trace, event.pause);
		break;
	case EVENT_SPAN:
		take_span(trace, event.span);
		break;
	case EVENT_REQUEST:
		take_request(trace, event.request);
		break;
	case EVENT_COLLECTION:
		take_collection(trace, event.collection);
		break;
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_TOTALS:
	case EVENT_COUNTER:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
	case EVENT_NOTE:
		break;
	}
}

struct sink trace_sink(struct trace *trace)
{
	return (struct sink){ .accept = take_event, .self = trace };
}

bool trace_is_empty(const struct trace *trace)
{
	return !trace->written;
}

static void name_process(struct trace *trace, const struct process *process)
{
	const char *title = process->title ?: process->runtime ?: "process";
	CLEANUP_FREE char *name = measured(process->pid)
					  ? must_format("%s (pid %" PRId64 ")", title, process->pid)
					  : must_strdup(title);

	print_name(trace, "process_name", process->id, 0, name);
}

void trace_finish(struct trace *trace, const struct summary *summary, struct strings *notes)
{
	/* Last, since a program may change its title. */
	for (size_t i = 0; i < summary_process_count(summary); i++)
		name_process(trace, &summary_process(summary, i)->process);
	fputs("\n]}\n", trace->out);
	if (trace->untimed)
		strings_take(notes,
			     must_format("Left out: %s no time.",
					 label_plural(trace->untimed, "pause or phase that has",
						      "pauses or phases that have")
						 .text));
}
