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
#include "wire/hash.h"

#define MOST_FILES 50000
#define MOST_BYTES (64 << 20)

/* What decides which files a process sees and may read. */
struct file_context {
	int64_t process;
	pid_t pid; /* 0 once it has ended. */
	struct file_rights rights;
	char *first_directory, *directory; /* Its working directory, from its own root. */
	int64_t first_seen_ns, ended_ns; /* The end is 0 while it runs. */
	bool has_own_root, was_warned;
};

struct tried_file {
	int64_t read_ns, named_ns;
	int64_t process; /* The last that named it. */
	size_t bytes;
	uint64_t hash; /* Of the text that was sent last; 0 if there was none. */
	char name[];
};

struct source_keeper {
	const struct strings *directories;
	struct sink output;
	struct dictionary contexts; /* By process. */
	struct dictionary tried;
	size_t kept_bytes;
	bool was_ever_full, follows_changes;
};

struct search {
	const struct strings *directories;
	const struct file_context *context;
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

static void context_deinit(struct file_context *context)
{
	file_rights_deinit(&context->rights);
	free(context->first_directory);
	free(context->directory);
}

void source_keeper_destroy(struct source_keeper *keeper)
{
	if (!keeper)
		return;
	ARRAY_FOR_EACH(context, keeper->contexts.values)
		context_deinit(*context);
	dictionary_deinit(&keeper->contexts);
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

static void refresh(struct file_context *context)
{
	bool shares_mounts = procfs_shares_namespace(context->pid, "mnt");
	CLEANUP_FREE char *root = read_link(context->pid, "root");
	CLEANUP_FREE char *directory = read_link(context->pid, "cwd");

	file_rights_update(&context->rights, context->pid);
	if (!root || !directory)
		return;
	context->has_own_root = !shares_mounts || !text_equal(root, "/");
	free(context->directory);
	context->directory = must_format(
		"/%s", directory + (text_starts_with(directory, root) ? strlen(root) : 0));
	if (!context->first_directory)
		context->first_directory = must_strdup(context->directory);
}

static struct file_context *add_context(struct dictionary *contexts, struct file_context context)
{
	return memcpy(dictionary_add(contexts, &context.process, sizeof(context.process),
				     sizeof(context)),
		      &context, sizeof(context));
}

/* Until a process's own rights are known, files are read with the least. */
static struct file_context *context_of(struct source_keeper *keeper, int64_t process)
{
	struct file_context *known = dictionary_find(&keeper->contexts, &process, sizeof(process));

	return known
		       ?: add_context(&keeper->contexts,
				      (struct file_context){ .process = process,
							     .rights = file_rights_least() });
}

static void take_process(struct source_keeper *keeper, const struct process *process)
{
	struct file_context *context = context_of(keeper, process->id);

	context->first_seen_ns = context->first_seen_ns ?: monotonic_ns();
	context->ended_ns = process->ending ? context->ended_ns ?: monotonic_ns() : 0;
	context->pid = process->ending || !measured(process->pid) ? 0 : (pid_t)process->pid;
	if (context->pid && !context->directory)
		refresh(context);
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
					  : read_from(search, search->context->first_directory)
						    ?: read_from(search, search->context->directory);
	if (text)
		return text;

	CLEANUP_FREE char *path = source_directories_find(search->directories, search->name);
	return path ? source_file_read(AT_FDCWD, path) : NULL;
}

static char *read_source(const struct source_keeper *keeper, struct file_context *context,
			 const char *name)
{
	if (context->pid)
		refresh(context);

	CLEANUP_FREE char *root_path = must_format("/proc/%d/root", context->pid);
	CLEANUP_CLOSE int root = context->has_own_root ? open(root_path, O_PATH | O_CLOEXEC) : -1;
	struct search search = { keeper->directories, context,
				 context->has_own_root ? root : AT_FDCWD, name };
	return file_rights_call(&context->rights, find_text, &search);
}

static struct tried_file *find_file(const struct source_keeper *keeper, const char *name)
{
	return dictionary_find(&keeper->tried, name, strlen(name));
}

static struct tried_file *add_file(struct dictionary *tried, const char *name)
{
	size_t length = strlen(name);
	struct tried_file *file = dictionary_add(tried, name, length, sizeof(*file) + length + 1);

	memcpy(file->name, name, length + 1);
	return file;
}

static bool has_room(struct source_keeper *keeper)
{
	bool is_full = keeper->tried.values.count >= MOST_FILES || keeper->kept_bytes >= MOST_BYTES;

	if (is_full && !keeper->was_ever_full)
		sink_note(keeper->output, 0, "source_limit",
			  "There was too much source to keep it all; `annotate --source-dir` finds "
			  "the rest.");
	keeper->was_ever_full |= is_full;
	return !is_full;
}

static uint64_t hash_text(const char *text)
{
	return hash_bytes(HASH_SEED, text, strlen(text)) | 1;
}

static void warn_of_change(struct source_keeper *keeper, const struct tried_file *file)
{
	struct file_context *context = context_of(keeper, file->process);

	if (!context->was_warned)
		sink_warn(keeper->output, file->process, "source_changed",
			  "Source files changed after this process had loaded them, among them %s. "
			  "Its line numbers are shown beside the newer text; leave it out with "
			  "--since or --pid.",
			  file->name);
	context->was_warned = true;
}

static void read_file(struct source_keeper *keeper, struct tried_file *file, int64_t process)
{
	CLEANUP_FREE char *text = read_source(keeper, context_of(keeper, process), file->name);

	file->read_ns = monotonic_ns();
	if (!text || hash_text(text) == file->hash)
		return;
	if (file->hash)
		warn_of_change(keeper, file);
	keeper->kept_bytes += strlen(text) - file->bytes;
	file->bytes = strlen(text);
	file->hash = hash_text(text);
	sink_send(keeper->output, EVENT_SOURCE_TEXT,
		  &(struct source_text){ .file = file->name, .text = text });
}

static void take_frame(struct source_keeper *keeper, const struct frame *frame)
{
	if (frame->type != FRAME_SOURCE || !frame->file)
		return;

	struct tried_file *file = find_file(keeper, frame->file);
	if (!file && !has_room(keeper))
		return;
	file = file ?: add_file(&keeper->tried, frame->file);
	if (!file->read_ns || (keeper->follows_changes &&
			       context_of(keeper, frame->process)->first_seen_ns > file->read_ns))
		read_file(keeper, file, frame->process);
	file->named_ns = monotonic_ns();
	file->process = frame->process;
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

void source_keeper_follow_changes(struct source_keeper *keeper)
{
	keeper->follows_changes = true;
}

/* A server that forks for each job has no end of processes. */
static void forget_ended_processes(struct source_keeper *keeper, int64_t since_ns)
{
	struct dictionary kept = { 0 };

	ARRAY_FOR_EACH(value, keeper->contexts.values) {
		struct file_context *context = *value;

		if (context->ended_ns && context->ended_ns < since_ns)
			context_deinit(context);
		else
			add_context(&kept, *context);
	}
	dictionary_deinit(&keeper->contexts);
	keeper->contexts = kept;
}

void source_keeper_forget_unused(struct source_keeper *keeper, int64_t since_ns)
{
	struct dictionary used = { 0 };

	ARRAY_FOR_EACH(value, keeper->tried.values) {
		const struct tried_file *file = *value;

		if (file->named_ns >= since_ns)
			memcpy(add_file(&used, file->name), file,
			       offsetof(struct tried_file, name));
		else
			keeper->kept_bytes -= file->bytes;
	}
	dictionary_deinit(&keeper->tried);
	keeper->tried = used;
	forget_ended_processes(keeper, since_ns);
}

static void renew(void *self, struct event event)
{
	const struct source_keeper *keeper = self;
	const struct tried_file *file = find_file(keeper, event.source_text->file);

	if (file && file->hash == hash_text(event.source_text->text))
		keeper->output.accept(keeper->output.self, event);
}

struct sink source_keeper_renewal_sink(struct source_keeper *keeper)
{
	return (struct sink){ .accept = renew, .self = keeper };
}
