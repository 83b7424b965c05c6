#include "base/source_file.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"

#define LARGEST_SOURCE (4 << 20)

static int open_in(int root, const char *path, int flags)
{
	struct open_how how = { .flags = (unsigned)flags | O_CLOEXEC,
				.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS };

	if (root == AT_FDCWD)
		return open(path, flags | O_CLOEXEC);
	return (int)syscall(SYS_openat2, root, path, &how, sizeof(how));
}

/* 0 if it cannot be a source file. That rules out the files of /proc, whose size is given as 0. */
static size_t source_size(int fd)
{
	struct stat status;

	if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
	    status.st_size > LARGEST_SOURCE)
		return 0;
	return (size_t)status.st_size;
}

char *source_file_read(int root, const char *path)
{
	/* Opening a device or a pipe can have side effects, so check the type first. */
	CLEANUP_CLOSE int place = open_in(root, path, O_PATH);
	if (!source_size(place))
		return NULL;

	CLEANUP_CLOSE int fd = open_in(root, path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
	size_t size = source_size(fd);
	CLEANUP_FREE char *text = must_calloc(size + 1, 1);
	return size && read(fd, text, size) == (ssize_t)size ? TAKE(text) : NULL;
}

struct error *source_directories_add(struct strings *directories, const char *path)
{
	CLEANUP_FREE char *as_directory = must_format("%s/", path);
	CLEANUP_FREE char *real = realpath(*path ? as_directory : path, NULL);

	if (!real)
		return error_from_errno("cannot look for sources in %s", path);
	strings_take(directories, must_format("%s/", real[1] ? real : ""));
	return NULL;
}

static char *find_inside(const char *directory, const char *ending)
{
	CLEANUP_FREE char *path = must_format("%s%s", directory, ending);
	CLEANUP_FREE char *real = realpath(path, NULL);

	return real && text_starts_with(real, directory) ? TAKE(real) : NULL;
}

char *source_directories_find(const struct strings *directories, const char *name)
{
	if (strlen(name) >= PATH_MAX)
		return NULL;
	for (const char *ending = name; ending; ending = strchr(ending + 1, '/')) {
		ARRAY_FOR_EACH(directory, *directories) {
			char *path = find_inside(*directory, ending);

			if (path)
				return path;
		}
		if (!*ending)
			break;
	}
	return NULL;
}
