#include "logs/log.h"

static void announce(struct log_run *run)
{
	if (!run->announced)
		sink_send(run->sink, EVENT_PROCESS, &run->process);
	run->announced = true;
}

void log_run_saw_time(struct log_run *run, int64_t ns)
{
	struct process *process = &run->process;

	if (!measured(measure_checked(ns)))
		return;
	if (!measured(process->start_ns) || ns < process->start_ns) {
		process->start_ns = ns;
		run->announced = false;
	}
	process->end_ns = measure_max(process->end_ns, ns);
}

static void saw_interval(struct log_run *run, int64_t start_ns, int64_t wall_ns)
{
	log_run_saw_time(run, start_ns);
	if (measured(start_ns) && measured(wall_ns))
		log_run_saw_time(run, start_ns + wall_ns);
	announce(run);
}

struct collection log_run_new_collection(struct log_run *run)
{
	return collection_new(run->process.id, ++run->collection_count);
}

void log_run_pause(struct log_run *run, struct collection *collection, struct pause *pause)
{
	pause->process = run->process.id;
	pause->start_ns = measure_checked(pause->start_ns);
	pause->paused.wall_ns = measure_checked(pause->paused.wall_ns);
	saw_interval(run, pause->start_ns, pause->paused.wall_ns);
	if (collection) {
		pause->collection = collection->id;
		pause->kind = collection->kind;
		collection->pause_count++;
		cost_add(&collection->paused, pause->paused);
		cost_add(&collection->mark, pause->mark);
		cost_add(&collection->sweep, pause->sweep);
		if (!measured(collection->start_ns))
			collection->start_ns = pause->start_ns;
		if (measured(pause->start_ns))
			collection->end_ns = measure_checked(measure_max(
				collection->end_ns, pause->start_ns + pause->paused.wall_ns));
	}
	sink_send(run->sink, EVENT_PAUSE, pause);
}

void log_run_collection(struct log_run *run, const struct collection *collection)
{
	log_run_saw_time(run, collection->end_ns);
	saw_interval(run, collection->start_ns, UNMEASURED);
	sink_send(run->sink, EVENT_COLLECTION, collection);
}

void log_run_span(struct log_run *run, enum span_type type, int64_t start_ns, int64_t wall_ns,
		  const char *name)
{
	struct span span = { run->process.id, type, measure_checked(start_ns),
			     measure_checked(wall_ns), name };

	saw_interval(run, span.start_ns, span.wall_ns);
	sink_send(run->sink, EVENT_SPAN, &span);
}

void log_run_totals(struct log_run *run, const struct totals *totals)
{
	announce(run);
	sink_send(run->sink, EVENT_TOTALS, totals);
}

static void send_note(struct log_run *run, struct note note, const char *format, va_list args)
{
	announce(run);
	note.process = run->process.id;
	sink_send_note(run->sink, note, format, args);
}

void log_run_note(struct log_run *run, const char *code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	send_note(run, (struct note){ .code = code }, format, args);
	va_end(args);
}

void log_run_warn(struct log_run *run, const char *code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	send_note(run, (struct note){ .code = code, .severity = NOTE_WARNING }, format, args);
	va_end(args);
}

void log_run_end(struct log_run *run)
{
	run->announced = false;
	announce(run);
}
