#include "base/staged_file.h"

#include <stdlib.h>

#include "base/temporary.h"

struct error *staged_file_open(struct staged_file *file, const char *path)
{
	CLEANUP_FREE char *staged_path = must_format("%s.XXXXXX", path);
	int fd = temporary_create_file(staged_path);

	*file = (struct staged_file){ 0 };
	if (fd < 0)
		return error_from_errno("cannot write %s", path);
	file->out = must(fdopen(fd, "w"));
	file->path = must_strdup(path);
	file->staged_path = TAKE(staged_path);
	return NULL;
}

struct error *staged_file_commit(struct staged_file *file)
{
	if (fflush(file->out) != 0 || ferror(file->out) || fclose(TAKE(file->out)) != 0)
		return error_from_errno("cannot write %s", file->path);

	CLEANUP_FREE char *staged_path = TAKE(file->staged_path);
	if (!temporary_rename(staged_path, file->path))
		return error_from_errno("cannot write %s", file->path);
	return NULL;
}

void staged_file_deinit(struct staged_file *file)
{
	fclosep(&file->out);
	if (file->staged_path)
		temporary_remove(file->staged_path);
	free(file->staged_path);
	free(file->path);
}
