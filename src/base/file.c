#include "base/file.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/staged_file.h"
#include "base/temporary.h"
#include "base/text.h"

struct error *file_read(const char *path, size_t limit, char **text, size_t *size)
{
	CLEANUP_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	CLEANUP_FREE char *bytes = NULL;
	size_t used = 0, capacity = 0;
	ssize_t got;

	if (fd < 0)
		return error_from_errno("cannot open %s", path);
	do {
		if (used == capacity) {
			capacity = capacity ? capacity * 2 : 4096;
			bytes = must(realloc(bytes, capacity + 1));
		}
		got = read(fd, bytes + used, capacity - used);
		if (got < 0)
			return error_from_errno("cannot read %s", path);
		used += (size_t)got;
		if (used > limit) {
			errno = EFBIG;
			return error_from_errno("%s is over the limit of %zu bytes", path, limit);
		}
	} while (got);
	bytes[used] = '\0';
	*text = TAKE(bytes);
	if (size)
		*size = used;
	return NULL;
}

bool file_write_all(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = write(fd, (const char *)bytes + done, size - done);

		if (written < 0 && errno != EINTR)
			return false;
		done += written < 0 ? 0 : (size_t)written;
	}
	return true;
}

bool file_copy_rest(int from, int to)
{
	char block[65536];
	ssize_t got;

	while ((got = read(from, block, sizeof(block))) > 0)
		if (!file_write_all(to, block, (size_t)got))
			return false;
	return got == 0;
}

struct error *file_replace(const char *path, const void *bytes, size_t size, mode_t mode)
{
	CLEANUP(staged_file_deinit) struct staged_file file;
	struct error *err = staged_file_open(&file, path);

	if (err)
		return err;
	if (fwrite(bytes, 1, size, file.out) != size || fchmod(fileno(file.out), mode) != 0)
		return error_from_errno("cannot write %s", path);
	return staged_file_commit(&file);
}

bool file_is_stream(const char *path)
{
	struct stat status;

	/* These name a descriptor, even where the shell has redirected that to a regular file. */
	return text_equal(path, "/dev/stdout") || text_equal(path, "/dev/stderr") ||
	       text_equal(path, "/dev/stdin") || text_starts_with(path, "/dev/fd/") ||
	       fnmatch("/proc/*/fd/*", path, FNM_PATHNAME) == 0 ||
	       (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

mode_t file_default_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

const char *file_scratch_directory(void)
{
	const char *directory = getenv("TMPDIR");

	return directory && *directory == '/' ? directory : "/tmp";
}

int file_create_scratch(char **path)
{
	CLEANUP_FREE char *name = must_format("%s/pausewatch.XXXXXX", file_scratch_directory());
	int fd = temporary_create_file(name);

	*path = fd >= 0 ? TAKE(name) : NULL;
	return fd;
}

int file_open_scratch(void)
{
	CLEANUP_FREE char *path = NULL;
	int fd = file_create_scratch(&path);

	if (fd >= 0)
		temporary_remove(path);
	return fd;
}

bool file_is_elf_with(const char *path, const void *bytes, size_t size)
{
	CLEANUP_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) != 0 || status.st_size < SELFMAG)
		return false;

	void *file = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (file == MAP_FAILED)
		return false;
	bool found =
		!memcmp(file, ELFMAG, SELFMAG) && memmem(file, (size_t)status.st_size, bytes, size);
	munmap(file, (size_t)status.st_size);
	return found;
}
