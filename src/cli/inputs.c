#include "cli/inputs.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "recording/reader.h"
#include "wire/hash.h"

#define LARGEST_JSON ((size_t)256 << 20)

struct input {
	char *path;
	int fd;
	bool is_copy;
	char start[256];
};

/* Each file counts its processes from 1; this moves them behind those of the earlier files. */
struct numbering {
	struct sink output;
	int64_t offset, highest;
};

static void renumber(void *self, struct event event)
{
	struct numbering *numbering = self;
	union any_event copy;

	if (numbering->offset && event_process(event))
		event = event_with_process(event, event_process(event) + numbering->offset, &copy);
	numbering->highest = measure_max(numbering->highest, event_process(event));
	numbering->output.accept(numbering->output.self, event);
}

/* SQLite needs a file that it can seek in, so a pipe is copied to one. */
static struct error *copy_to_scratch(struct input *input)
{
	CLEANUP_CLOSE int stream = input->fd;

	free(input->path);
	input->path = must_format("%s/pausewatch.XXXXXX", file_scratch_directory());
	input->fd = mkostemp(input->path, O_CLOEXEC);
	input->is_copy = input->fd >= 0;
	if (!input->is_copy || !file_copy_rest(stream, input->fd))
		return error_from_errno("cannot copy a stream to %s", input->path);
	return NULL;
}

struct error *input_open(const char *path, struct input **ret)
{
	CLEANUP(input_closep) struct input *input = must_calloc(1, sizeof(*input));
	bool is_stdin = !strcmp(path, "-");
	struct stat status;

	input->path = must_strdup(path);
	input->fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (input->fd < 0 || fstat(input->fd, &status) != 0)
		return error_from_errno("cannot open %s", path);
	if (S_ISDIR(status.st_mode))
		return error_new("%s is a folder; name the files in it", path);

	struct error *err = is_stdin || !S_ISREG(status.st_mode) ? copy_to_scratch(input) : NULL;
	if (err)
		return err;
	if (pread(input->fd, input->start, sizeof(input->start) - 1, 0) <= 0)
		return error_new("%s is empty", is_stdin ? "standard input" : path);
	*ret = TAKE(input);
	return NULL;
}

void input_close(struct input *input)
{
	if (input->is_copy)
		unlink(input->path);
	closep(&input->fd);
	free(input->path);
	free(input);
}

uint64_t input_fingerprint(const struct input *input)
{
	char block[65536];
	uint64_t hash = HASH_SEED;
	ssize_t got;

	for (off_t at = 0; (got = pread(input->fd, block, sizeof(block), at)) > 0; at += got)
		hash = hash_bytes(hash, block, (size_t)got);
	return hash;
}

bool input_is_json(const struct input *input)
{
	return input->start[strspn(input->start, " \t\r\n")] == '{';
}

struct error *input_read_json(struct input *input, json_t **root)
{
	CLEANUP_FREE char *text = NULL;
	json_error_t problem;
	size_t size;
	struct error *err = file_read(input->path, LARGEST_JSON, &text, &size);

	if (err)
		return err;
	*root = json_loadb(text, size, 0, &problem);
	return *root ? NULL
		     : error_new("its JSON is damaged on line %d: %s", problem.line, problem.text);
}

struct error *input_read_events(struct input *input, struct sink sink)
{
	if (input_is_json(input))
		return error_new(
			"it is JSON; `pausewatch compare` reads the results of benchmarks");
	if (strcmp(input->start, RECORDING_MAGIC) != 0)
		return error_new("it is not a recording; make one with `pausewatch record`");
	return recording_read(input->path, sink);
}

static struct error *read_one(const char *path, struct sink sink)
{
	CLEANUP(input_closep) struct input *input = NULL;
	struct error *err = input_open(path, &input);

	return err ? err : error_wrap(input_read_events(input, sink), "cannot read %s", path);
}

struct error *inputs_read(const struct strings *paths, const struct selection *selection,
			  struct sink sink)
{
	CLEANUP(selector_destroyp) struct selector *selector = NULL;
	struct numbering numbering = { .output = sink };

	if (selection && !selection_is_everything(selection)) {
		selector = selector_create(selection, sink);
		numbering.output = selector_sink(selector);
	}
	ARRAY_FOR_EACH(path, *paths) {
		struct error *err = read_one(*path, (struct sink){ renumber, &numbering });

		if (err)
			return err;
		numbering.offset = numbering.highest;
	}
	return selector ? selector_finish(selector) : NULL;
}
