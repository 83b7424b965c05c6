#include "base/scratch_file.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"

bool scratch_file_ensure_open(struct scratch_file *file)
{
	if (!file->is_open) {
		file->fd = file_open_scratch();
		file->is_open = file->fd >= 0;
	}
	return file->is_open;
}

bool scratch_file_append(struct scratch_file *file, const void *bytes, size_t size)
{
	/* The seek makes this write replace whatever a failed one left behind. */
	if (!scratch_file_ensure_open(file) || lseek(file->fd, file->size, SEEK_SET) < 0 ||
	    !file_write_all(file->fd, bytes, size))
		return false;
	file->size += (int64_t)size;
	return true;
}

bool scratch_file_read(const struct scratch_file *file, int64_t offset, void *bytes, size_t size)
{
	errno = EIO; /* For a short read, which sets none. */
	return pread(file->fd, bytes, size, offset) == (ssize_t)size;
}

void scratch_file_deinit(struct scratch_file *file)
{
	if (file->is_open)
		close(file->fd);
}
