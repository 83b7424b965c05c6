#include "input/event_files.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "input/input.h"
#include "input/log_set.h"

struct event_file {
	char *path;
	struct input *input; /* NULL if the logs can open it again. */
	size_t logs_size; /* After it was added. */
};

struct event_files {
	ARRAY(struct event_file) files;
	struct log_set *logs;
	bool has_recording;
	const char *json_path;
	struct sink output;
	struct time_filter filter;
	int64_t offset, highest; /* Each file counts its processes from 1. */
	ARRAY(struct process) finals; /* Each process's last state, by id, after a first pass. */
};

static void event_files_deinit(struct event_files *all)
{
	log_set_destroyp(&all->logs);
	ARRAY_FOR_EACH(file, all->files) {
		input_closep(&file->input);
		free(file->path);
	}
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

static struct error *read_all(struct event_files *all, struct sink output)
{
	struct sink sink = { renumber, all };

	all->output = output;
	all->offset = all->highest = 0;
	ARRAY_FOR_EACH(file, all->files) {
		struct error *err =
			file->input && input_is_recording(file->input)
				? error_wrap(input_read_events(file->input, all->filter, sink),
					     "cannot read %s", file->path)
				: log_set_read(all->logs, file->logs_size, sink);

		if (err)
			return err;
		all->offset = all->highest;
	}
	log_set_finish(all->logs, sink);
	return NULL;
}

static void keep_final(void *self, struct event event)
{
	struct event_files *all = self;

	if (event.type != EVENT_PROCESS)
		return;
	struct process *final = ARRAY_AT(all->finals, (size_t)event.process->id);
	process_deinit(final);
	*final = process_copy(event.process);
}

struct with_finals {
	const struct event_files *all;
	struct sink output;
};

static void substitute_final(void *self, struct event event)
{
	const struct with_finals *with = self;
	size_t id = (size_t)event_process(event);

	if (event.type == EVENT_PROCESS && id < with->all->finals.count &&
	    with->all->finals.items[id].id)
		event.process = &with->all->finals.items[id];
	with->output.accept(with->output.self, event);
}

static struct error *add_file(struct event_files *all, const char *path, bool found_in_folder)
{
	CLEANUP(input_closep) struct input *input = NULL;
	struct error *err = input_open(path, &input);

	if (err && err->code == ENODATA) {
		error_free(TAKE(err));
		log_set_leave_out(all->logs, strcmp(path, "-") ? path : "standard input", NULL);
	} else if (err && found_in_folder) {
		log_set_leave_out(all->logs, path, TAKE(err));
	}
	if (!input)
		return err;

	struct event_file *file = ARRAY_PUSH(all->files);
	struct log_file log = { path, input_fd(input), input_is_at_its_path(input),
				found_in_folder };

	file->path = must_strdup(path);
	all->has_recording |= input_is_recording(input);
	if (input_is_json(input) && !found_in_folder)
		all->json_path = file->path;
	if (!input_is_recording(input))
		err = error_wrap(log_set_add(all->logs, log), "cannot read %s", path);
	file->logs_size = log_set_size(all->logs);
	if (input_is_recording(input) || !log.opens_by_name)
		file->input = TAKE(input);
	return err;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

/* Follows links, since a Kubernetes node's folder of logs is made of them. */
static struct error *add_folder(struct event_files *all, char *path)
{
	FTS *walk = fts_open((char *[]){ path, NULL }, FTS_LOGICAL | FTS_NOCHDIR, by_name);
	struct error *err = NULL;
	bool any = false;

	if (!walk)
		return error_from_errno("cannot open %s", path);
	for (FTSENT *entry; !err && (entry = fts_read(walk));) {
		if (entry->fts_level && entry->fts_name[0] == '.') {
			fts_set(walk, entry, FTS_SKIP);
		} else if (entry->fts_info == FTS_F) {
			err = add_file(all, entry->fts_path, true);
			any = true;
		} else if (entry->fts_errno) {
			log_set_leave_out(all->logs, entry->fts_path,
					  error_new("%s", strerror(entry->fts_errno)));
		}
	}
	fts_close(walk);
	return err || any ? err : error_new("%s is a folder without files that can be read", path);
}

static struct error *open_all(struct event_files *all, const struct strings *paths)
{
	struct error *err = NULL;

	all->logs = log_set_create();
	ARRAY_FOR_EACH(path, *paths) {
		struct stat status;
		bool is_folder = strcmp(*path, "-") != 0 && stat(*path, &status) == 0 &&
				 S_ISDIR(status.st_mode);

		if ((err = is_folder ? add_folder(all, *path) : add_file(all, *path, false)))
			return err;
	}
	err = log_set_check(all->logs, all->has_recording);
	if (!err || err->code != ENOMSG || !all->json_path)
		return err;
	error_free(err);
	return error_new("cannot read %s: it is JSON, and no GC log is in it; `pausewatch compare` "
			 "reads the results of benchmarks",
			 all->json_path);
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

	if (err ||
	    (log_set_size(all.logs) && (err = read_all(&all, (struct sink){ keep_final, &all }))))
		return err;
	all.filter = filter;
	return read_all(&all,
			(struct sink){ substitute_final, &(struct with_finals){ &all, sink } });
}
