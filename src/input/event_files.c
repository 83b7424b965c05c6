#include "input/event_files.h"

#include <stdlib.h>

#include "input/input.h"
#include "logs/reader.h"

struct event_file {
	const char *path;
	struct input *input;
	struct log_identity log; /* Its format is NULL for a recording. */
	bool done;
};

struct event_files {
	ARRAY(struct event_file) files;
	bool has_log;
	struct sink output;
	struct time_filter filter;
	int64_t offset, highest; /* Each file counts its processes from 1. */
	ARRAY(struct process) finals; /* Each process's last state, by id, after a first pass. */
};

static void event_files_deinit(struct event_files *all)
{
	ARRAY_FOR_EACH(file, all->files)
		input_closep(&file->input);
	ARRAY_FOR_EACH(process, all->finals)
		process_deinit(process);
	free(all->files.items);
	free(all->finals.items);
}

static void renumber(void *self, struct event event)
{
	struct event_files *all = self;
	union any_event copy;

	if (all->offset && event_process(event))
		event = event_with_process(event, event_process(event) + all->offset, &copy);
	all->highest = measure_max(all->highest, event_process(event));
	all->output.accept(all->output.self, event);
}

/* The earliest unread file of the first one's format, if that format is ever rotated. */
static struct event_file *next_part(struct event_files *all, struct event_file *first)
{
	struct event_file *next = first->done ? NULL : first;

	ARRAY_FOR_EACH(file, all->files)
		if (!file->done && file->log.format == first->log.format &&
		    first->log.format->locate && (!next || file->log.position < next->log.position))
			next = file;
	return next;
}

static struct error *read_log(struct event_files *all, struct event_file *first)
{
	struct sink sink = { renumber, all };
	int64_t run_count = 0;
	CLEANUP(log_destroyp) struct log *log = log_create(NULL, sink, &run_count);

	for (struct event_file *part; (part = next_part(all, first)); part->done = true) {
		struct error *err = input_read_log(part->input, log, sink);

		if (err)
			return error_wrap(err, "cannot read %s", part->path);
	}
	log_finish(log);
	return run_count
		       ? NULL
		       : error_new(
				 "cannot read %s: it looks like a %s, but has no whole line of one",
				 first->path, first->log.format->name);
}

static struct error *read_all(struct event_files *all, struct sink output)
{
	struct error *err = NULL;

	all->output = output;
	all->offset = all->highest = 0;
	ARRAY_FOR_EACH(file, all->files)
		file->done = false;
	ARRAY_FOR_EACH(file, all->files) {
		if (err || file->done)
			continue;
		if (file->log.format)
			err = read_log(all, file);
		else
			err = error_wrap(input_read_events(file->input, all->filter,
							   (struct sink){ renumber, all }),
					 "cannot read %s", file->path);
		all->offset = all->highest;
	}
	return err;
}

/* NULL for any other event. */
static const struct process *process_in(struct event event)
{
	switch (event.type) {
	case EVENT_PROCESS:
		return event.process;
	case EVENT_PAUSE:
	case EVENT_COLLECTION:
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_SPAN:
	case EVENT_REQUEST:
	case EVENT_TOTALS:
	case EVENT_COUNTER:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
	case EVENT_NOTE:
		break;
	}
	return NULL;
}

static void keep_final(void *self, struct event event)
{
	struct event_files *all = self;
	const struct process *process = process_in(event);

	if (!process)
		return;
	struct process *final = ARRAY_AT(all->finals, (size_t)process->id);
	process_deinit(final);
	*final = process_copy(process);
}

struct with_finals {
	const struct event_files *all;
	struct sink output;
};

static void substitute_final(void *self, struct event event)
{
	const struct with_finals *with = self;
	const struct process *process = process_in(event);

	if (process && (size_t)process->id < with->all->finals.count &&
	    with->all->finals.items[process->id].id)
		event.process = &with->all->finals.items[process->id];
	with->output.accept(with->output.self, event);
}

static struct error *open_all(struct event_files *all, const struct strings *paths)
{
	ARRAY_FOR_EACH(path, *paths) {
		struct event_file *file = ARRAY_PUSH(all->files);
		struct error *err = input_open(*path, &file->input);

		file->path = *path;
		if (err)
			return err;
		if ((err = input_identify(file->input, &file->log)))
			return error_wrap(err, "cannot read %s", *path);
		all->has_log |= file->log.format != NULL;
	}
	return NULL;
}

struct error *event_files_read(const struct strings *paths, struct sink sink)
{
	CLEANUP(event_files_deinit) struct event_files all = { 0 };
	struct error *err = open_all(&all, paths);

	return err ? err : read_all(&all, sink);
}

struct error *event_files_read_for_selection(const struct strings *paths, struct time_filter filter,
					     struct sink sink)
{
	CLEANUP(event_files_deinit) struct event_files all = { 0 };
	struct error *err = open_all(&all, paths);

	if (err || (all.has_log && (err = read_all(&all, (struct sink){ keep_final, &all }))))
		return err;
	all.filter = filter;
	return read_all(&all,
			(struct sink){ substitute_final, &(struct with_finals){ &all, sink } });
}
