#include "cli/inputs.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "recording/reader.h"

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

static struct error *read_regular_file(const char *path, int fd, struct sink sink)
{
	char magic[sizeof(RECORDING_MAGIC)] = "";

	if (pread(fd, magic, sizeof(magic), 0) == 0)
		return error_new("it is empty");
	if (memcmp(magic, RECORDING_MAGIC, sizeof(magic)) != 0)
		return error_new("it is not a recording; make one with `pausewatch record`");
	return recording_read(path, sink);
}

/* SQLite needs a file that it can seek in. */
static struct error *read_stream(int fd, struct sink sink)
{
	CLEANUP_FREE char *path = must_format("%s/pausewatch.XXXXXX", file_scratch_directory());
	CLEANUP_CLOSE int copy = mkostemp(path, O_CLOEXEC);
	struct error *err;

	if (copy < 0 || !file_copy_rest(fd, copy))
		err = error_from_errno("cannot copy it to %s", path);
	else
		err = read_regular_file(path, copy, sink);
	if (copy >= 0)
		unlink(path);
	return err;
}

static struct error *read_one(const char *path, struct sink sink)
{
	if (!strcmp(path, "-"))
		return error_wrap(read_stream(STDIN_FILENO, sink), "cannot read standard input");

	CLEANUP_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	struct stat status;
	if (fd < 0 || fstat(fd, &status) != 0)
		return error_from_errno("cannot open %s", path);
	if (S_ISDIR(status.st_mode))
		return error_new("%s is a folder; name the files in it", path);
	return error_wrap(S_ISREG(status.st_mode) ? read_regular_file(path, fd, sink)
						  : read_stream(fd, sink),
			  "cannot read %s", path);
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
