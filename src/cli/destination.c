#include "cli/destination.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/temporary.h"

static bool is_an_input(const struct stat *output, const struct strings *inputs)
{
	struct stat input;

	ARRAY_FOR_EACH(path, *inputs)
		if (stat(*path, &input) == 0 && input.st_dev == output->st_dev &&
		    input.st_ino == output->st_ino)
			return true;
	return false;
}

static FILE *prepare_setupd(struct destination *destination, mode_t mode)
{
	CLEANUP_FREE char *staged = must_format("%s.XXXXXX", destination->path);
	int fd = temporary_create_file(staged);

	if (fd < 0)
		return NULL;
	fchmod(fd, mode);
	destination->staged_path = TAKE(staged);
	return must(fdopen(fd, "w"));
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
		destination->path = must_strdup(path);
		destination->out = fopen(path, "ae");
	} else {
		destination->path = realpath(path, NULL) ?: must_strdup(path);
		destination->out = prepare_setupd(destination, exists ? status.st_mode & 0777
								      : file_default_mode());
	}
	if (destination->out)
		return NULL;

	struct error *err = error_from_errno("cannot write %s", path);
	free(TAKE(destination->path));
	return err;
}

struct error *destination_close(struct destination *destination, struct error *err)
{
	const char *name = destination->path ? destination->path : "the output";

	if ((fflush(destination->out) != 0 || ferror(destination->out)) && !err)
		err = error_from_errno("cannot write %s", name);
	if (destination->path && fclose(destination->out) != 0 && !err)
		err = error_from_errno("cannot write %s", name);
	if (destination->staged_path && err)
		temporary_remove(destination->staged_path);
	else if (destination->staged_path &&
		 !temporary_rename(destination->staged_path, destination->path))
		err = error_from_errno("cannot write %s", name);
	free(destination->path);
	free(destination->staged_path);
	return err;
}
