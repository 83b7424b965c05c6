#include "collect/procfs.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "wire/records.h"

char *procfs_join_title(const char *arguments, size_t size)
{
	while (size && (arguments[size - 1] == '\0' || arguments[size - 1] == ' '))
		size--;

	char *title = must_calloc(size + 1, 1);
	memcpy(title, arguments, size);
	for (size_t i = 0; i < size; i++)
		if (!title[i])
			title[i] = ' ';
	return title;
}

char *procfs_title(pid_t pid)
{
	CLEANUP_FREE char *path = must_format("/proc/%d/cmdline", pid);
	CLEANUP_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	char arguments[WIRE_TITLE_SIZE - 1];
	ssize_t size = fd < 0 ? -1 : read(fd, arguments, sizeof(arguments));

	return size > 0 ? procfs_join_title(arguments, (size_t)size) : NULL;
}

int procfs_open_pidfd(pid_t pid)
{
	return (int)syscall(SYS_pidfd_open, pid, 0);
}

bool procfs_has_ended(int pidfd)
{
	struct pollfd watched = { .fd = pidfd, .events = POLLIN };

	return poll(&watched, 1, 0) > 0;
}
