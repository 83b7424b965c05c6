#include "os/ptrace/remote.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/file.h"
#include "os/procfs.h"

#define OVERFLOW_UID 65534

struct error *remote_init(struct remote *remote, pid_t pid)
{
	*remote = (struct remote){ .pid = pid, .pidfd = procfs_open_pidfd(pid) };
	int code = errno;
	long group = procfs_status(pid, "Tgid");

	if (remote->pidfd >= 0 && !procfs_has_ended(remote->pidfd))
		return NULL;
	if (group > 0 && group != pid)
		return error_new("it is a thread; its process is %ld", group);
	errno = remote->pidfd >= 0 ? ESRCH : code;
	if (errno == ESRCH)
		return error_advise(error_from_errno("it is not running"),
				    "`pgrep -a ruby` lists the ids");
	return error_advise(error_from_errno("cannot open it"), "attaching needs Linux 5.3");
}

static char *skip_field(char *text)
{
	text += strcspn(text, " ");
	return text + strspn(text, " ");
}

struct error *remote_read_mappings(struct remote *remote)
{
	CLEANUP_FREE char *path = must_format("/proc/%d/maps", remote->pid);
	char *rest;

	free(TAKE(remote->maps_text));
	remote->mappings.count = 0;
	struct error *err = file_read(path, 256 << 20, &remote->maps_text, NULL);
	if (err)
		return err;
	for (char *line = strtok_r(remote->maps_text, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest)) {
		struct mapping *mapping = ARRAY_PUSH(remote->mappings);
		char *permissions = skip_field(line), *offset = skip_field(permissions);
		char *inode = skip_field(skip_field(offset));

		mapping->start = strtoull(line, &line, 16);
		mapping->end = strtoull(line + 1, NULL, 16);
		mapping->readable = permissions[0] == 'r';
		mapping->executable = permissions[2] == 'x';
		mapping->offset = strtoull(offset, NULL, 16);
		mapping->inode = strtoull(inode, NULL, 10);
		mapping->path = skip_field(inode);
	}
	return NULL;
}

void remote_deinit(struct remote *remote)
{
	closep(&remote->pidfd);
	free(remote->maps_text);
	free(remote->mappings.items);
}

const struct mapping *remote_mapping_named(const struct remote *remote, const char *text)
{
	ARRAY_FOR_EACH(mapping, remote->mappings)
		if (strstr(basename(mapping->path), text))
			return mapping;
	return NULL;
}

bool remote_read(const struct remote *remote, uintptr_t address, void *out, size_t size)
{
	struct iovec ours = { out, size }, theirs = { (void *)address, size };

	errno = EFAULT;
	return process_vm_readv(remote->pid, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

bool remote_write(const struct remote *remote, uintptr_t address, const void *bytes, size_t size)
{
	struct iovec ours = { (void *)bytes, size }, theirs = { (void *)address, size };

	errno = EFAULT;
	return process_vm_writev(remote->pid, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

int remote_take_fd(const struct remote *remote, int fd)
{
	CLEANUP_FREE char *path = must_format("/proc/%d/fd/%d", remote->pid, fd);
	int copy = (int)syscall(SYS_pidfd_getfd, remote->pidfd, fd, 0);

	/*
	 * pidfd_getfd needs Linux 5.6. Without it, anything but a socket can be opened through
	 * /proc.
	 */
	return copy >= 0 ? copy : open(path, O_RDWR | O_CLOEXEC);
}

uid_t remote_view_of_our_uid(const struct remote *remote)
{
	if (procfs_shares_namespace(remote->pid, "user"))
		return geteuid();

	CLEANUP_FREE char *map = procfs_read(remote->pid, "uid_map");
	for (char *at = map; at;) {
		unsigned long inside = strtoul(at, &at, 10), outside = strtoul(at, &at, 10);
		unsigned long count = strtoul(at, &at, 10);

		if (!count)
			break;
		if (geteuid() - outside < count)
			return (uid_t)(inside + geteuid() - outside);
	}
	return OVERFLOW_UID;
}
