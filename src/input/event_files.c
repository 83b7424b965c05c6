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
	struct sink output;
	struct time_filter filter;
	int64_t offset, highest; /* Each file counts its processes from 1. */
	ARRAY(struct process) finals; /* By id, if a first pass has found them. */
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
	int64_t run_count = 0;
	CLEANUP(log_destroyp)
	struct log *log = log_create(NULL, (struct sink){ renumber, all }, &run_count);

	for (struct event_file *part; (part = next_part(all, first)); part->done = true) {
		struct error *err = log_read_file(log, input_fd(part->input), part->path);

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

static void keep_final(void *self, struct event event)
{
	struct event_files *all = self;

	if (event.type != EVENT_PROCESS)
		return;
	while (all->finals.count <= (size_t)event.process->id)
		*ARRAY_PUSH(all->finals) = process_new(0);
	process_deinit(&all->finals.items[event.process->id]);
	all->finals.items[event.process->id] = process_copy(event.process);
}

struct with_finals {
	const struct event_files *all;
	struct sink output;
};

static void substitute_final(void *self, struct event event)
{
	const struct with_finals *with = self;

	if (event.type == EVENT_PROCESS && (size_t)event.process->id < with->all->finals.count)
		event.process = &with->all->finals.items[event.process->id];
	with->output.accept(with->output.self, event);
}

struct error *event_files_read(const struct strings *paths, const struct selection *selection,
			       struct sink sink)
{
	CLEANUP(event_files_deinit) struct event_files all = { 0 };
	bool any_log = false;
	struct error *err;

	ARRAY_FOR_EACH(path, *paths) {
		struct event_file *file = ARRAY_PUSH(all.files);

		file->path = *path;
		if ((err = input_open(*path, &file->input)))
			return err;
		if ((err = input_identify(file->input, &file->log)))
			return error_wrap(err, "cannot read %s", *path);
		any_log |= file->log.format != NULL;
	}
	if (!selection || selection_is_everything(selection))
		return read_all(&all, sink);

	/* A selection must know a run's extent first, and a log tells that last. */
	if (any_log && (err = read_all(&all, (struct sink){ keep_final, &all })))
		return err;
	CLEANUP(selector_destroyp) struct selector *selector = selector_create(selection, sink);
	all.filter = selector_time_filter(selector);
	err = read_all(&all,
		       (struct sink){ substitute_final,
				      &(struct with_finals){ &all, selector_sink(selector) } });
	return err ? err : selector_finish(selector);
}
