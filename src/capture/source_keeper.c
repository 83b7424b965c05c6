/*
 * The target chooses the names, so a file is read with the target's rights and, in a container,
 * inside its root. Both are noted while it runs, since its last frames arrive after its end.
 */
#include "capture/source_keeper.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/dictionary.h"
#include "base/source_file.h"
#include "base/text.h"
#include "os/file_rights.h"
#include "os/procfs.h"

#define MOST_FILES 50000
#define MOST_BYTES (64 << 20)

struct viewpoint {
	pid_t pid; /* 0 once it has ended. */
	struct file_rights rights;
	char *first_directory, *directory; /* Its working directory, from its own root. */
	bool has_rights, has_own_root;
};

struct source_keeper {
	const struct strings *directories;
	struct sink output;
	ARRAY(struct viewpoint) by_process;
	struct dictionary tried;
	size_t kept_bytes;
	bool full;
};

struct search {
	const struct strings *directories;
	const struct viewpoint *viewpoint;
	int root;
	const char *name;
};

struct source_keeper *source_keeper_create(const struct strings *directories, struct sink output)
{
	struct source_keeper *keeper = must_calloc(1, sizeof(*keeper));

	keeper->directories = directories;
	keeper->output = output;
	return keeper;
}

void source_keeper_destroy(struct source_keeper *keeper)
{
	if (!keeper)
		return;
	ARRAY_FOR_EACH(viewpoint, keeper->by_process) {
		file_rights_deinit(&viewpoint->rights);
		free(viewpoint->first_directory);
		free(viewpoint->directory);
	}
	free(keeper->by_process.items);
	dictionary_deinit(&keeper->tried);
	free(keeper);
}

static char *read_link(pid_t pid, const char *name)
{
	CLEANUP_FREE char *path = must_format("/proc/%d/%s", pid, name);
	char target[PATH_MAX];
	ssize_t size = readlink(path, target, sizeof(target));

	return size > 0 ? must_format("%.*s", (int)size, target) : NULL;
}

static void refresh(struct viewpoint *viewpoint)
{
	bool shares_mounts = procfs_shares_namespace(viewpoint->pid, "mnt");
	CLEANUP_FREE char *root = read_link(viewpoint->pid, "root");
	CLEANUP_FREE char *directory = read_link(viewpoint->pid, "cwd");

	file_rights_update(&viewpoint->rights, viewpoint->pid);
	if (!root || !directory)
		return;
	viewpoint->has_own_root = !shares_mounts || !text_equal(root, "/");
	free(viewpoint->directory);
	viewpoint->directory = must_format(
		"/%s", directory + (text_starts_with(directory, root) ? strlen(root) : 0));
	if (!viewpoint->first_directory)
		viewpoint->first_directory = must_strdup(viewpoint->directory);
}

/* Until a process's own rights are known, files are read with the least. */
static struct viewpoint *viewpoint_of(struct source_keeper *keeper, int64_t process)
{
	struct viewpoint *viewpoint = ARRAY_AT(keeper->by_process, (size_t)process);

	if (!viewpoint->has_rights)
		viewpoint->rights = file_rights_least();
	viewpoint->has_rights = true;
	return viewpoint;
}

static void take_process(struct source_keeper *keeper, const struct process *process)
{
	struct viewpoint *viewpoint = viewpoint_of(keeper, process->id);

	viewpoint->pid = process->ending || !measured(process->pid) ? 0 : (pid_t)process->pid;
	if (viewpoint->pid && !viewpoint->directory)
		refresh(viewpoint);
}

static char *read_from(const struct search *search, const char *directory)
{
	CLEANUP_FREE char *path = directory ? must_format("%s/%s", directory, search->name) : NULL;

	return path ? source_file_read(search->root, path) : NULL;
}

static char *find_text(const void *argument)
{
	const struct search *search = argument;
	/* A main script is named from where the program started, wherever it has gone since. */
	char *text = *search->name == '/' ? read_from(search, "")
					  : read_from(search, search->viewpoint->first_directory)
						    ?: read_from(search, search->viewpoint->directory);
	if (text)
		return text;

	CLEANUP_FREE char *path = source_directories_find(search->directories, search->name);
	return path ? source_file_read(AT_FDCWD, path) : NULL;
}

static char *read_source(const struct source_keeper *keeper, struct viewpoint *viewpoint,
			 const char *name)
{
	if (viewpoint->pid)
		refresh(viewpoint);

	CLEANUP_FREE char *root_path = must_format("/proc/%d/root", viewpoint->pid);
	CLEANUP_CLOSE int root = viewpoint->has_own_root ? open(root_path, O_PATH | O_CLOEXEC) : -1;
	struct search search = { keeper->directories, viewpoint,
				 viewpoint->has_own_root ? root : AT_FDCWD, name };
	return file_rights_call(&viewpoint->rights, find_text, &search);
}

static void take_frame(struct source_keeper *keeper, const struct frame *frame)
{
	if (frame->type != FRAME_SOURCE || !frame->file || keeper->full ||
	    dictionary_find(&keeper->tried, frame->file, strlen(frame->file)))
		return;
	keeper->full = keeper->tried.values.count >= MOST_FILES || keeper->kept_bytes >= MOST_BYTES;
	if (keeper->full) {
		sink_note(keeper->output, 0, "source_limit",
			  "There was too much source to keep it all; `annotate --source-dir` finds "
			  "the rest.");
		return;
	}
	dictionary_add(&keeper->tried, frame->file, strlen(frame->file), 0);

	CLEANUP_FREE char *text =
		read_source(keeper, viewpoint_of(keeper, frame->process), frame->file);
	if (!text)
		return;
	keeper->kept_bytes += strlen(text);
	sink_send(keeper->output, EVENT_SOURCE_TEXT,
		  &(struct source_text){ .file = frame->file, .text = text });
}

static void take_event(void *self, struct event event)
{
	switch (event.type) {
	case EVENT_PROCESS:
		take_process(self, event.process);
		break;
	case EVENT_FRAME:
		take_frame(self, event.frame);
		break;
	case EVENT_PAUSE:
	case EVENT_COLLECTION:
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_SPAN:
	case EVENT_REQUEST:
	case EVENT_TOTALS:
	case EVENT_COUNTER:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
	case EVENT_NOTE:
		break;
	}
}

struct sink source_keeper_sink(struct source_keeper *keeper)
{
	return (struct sink){ .accept = take_event, .self = keeper };
}
