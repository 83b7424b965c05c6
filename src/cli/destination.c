#include "cli/destination.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static bool is_an_input(const struct stat *output, const struct strings *inputs)
{
	struct stat input;

	ARRAY_FOR_EACH(path, *inputs)
		if (stat(*path, &input) == 0 && input.st_dev == output->st_dev &&
		    input.st_ino == output->st_ino)
			return true;
	return false;
}

struct error *destination_open(struct destination *destination, const char *path,
			       const struct strings *inputs)
{
	struct stat status;

	*destination = (struct destination){ .out = stdout };
	if (!path || !strcmp(path, "-"))
		return NULL;

	bool exists = stat(path, &status) == 0;
	if (exists && is_an_input(&status, inputs))
		return error_new("-o %s would overwrite an input; name another file", path);
	if (file_is_stream(path)) {
		destination->stream_path = path;
		destination->out = fopen(path, "ae");
		return destination->out ? NULL : error_from_errno("cannot write %s", path);
	}

	/* If the path is a symbolic link, the link stays and its target is replaced. */
	CLEANUP_FREE char *target = realpath(path, NULL);
	struct error *err = staged_file_open(&destination->file, target ?: path);
	if (err) {
		/* The message names the path as the user gave it. */
		CLEANUP(error_freep) struct error *cause = err;

		errno = cause->code;
		return error_from_errno("cannot write %s", path);
	}
	destination->out = destination->file.out;
	fchmod(fileno(destination->out), exists ? status.st_mode & 0777 : file_default_mode());
	return NULL;
}

struct error *destination_close(struct destination *destination, struct error *err)
{
	const char *name = destination->stream_path ?: "the output";

	if (destination->file.out) {
		err = err ? err : staged_file_commit(&destination->file);
		staged_file_deinit(&destination->file);
		return err;
	}
	if ((fflush(destination->out) != 0 || ferror(destination->out)) && !err)
		err = error_from_errno("cannot write %s", name);
	if (destination->stream_path && fclose(destination->out) != 0 && !err)
		err = error_from_errno("cannot write %s", name);
	return err;
}
