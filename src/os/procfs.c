#include "os/procfs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"

bool pid_list_has(const struct pid_list *list, pid_t pid)
{
	ARRAY_FOR_EACH(item, *list)
		if (*item == pid)
			return true;
	return false;
}

void pid_list_deinit(struct pid_list *list)
{
	free(list->items);
}

static void list_ids(const char *path, struct pid_list *ids)
{
	DIR *folder = opendir(path);
	const struct dirent *entry;

	while (folder && (entry = readdir(folder))) {
		pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);

		if (id > 0)
			*ARRAY_PUSH(*ids) = id;
	}
	if (folder)
		closedir(folder);
}

void procfs_threads(pid_t pid, struct pid_list *threads)
{
	CLEANUP_FREE char *path = must_format("/proc/%d/task", pid);

	list_ids(path, threads);
}

/* Not every kernel has /proc/PID/task/TID/children. */
void procfs_children(pid_t pid, struct pid_list *children)
{
	CLEANUP(pid_list_deinit) struct pid_list all = { 0 };

	list_ids("/proc", &all);
	ARRAY_FOR_EACH(candidate, all)
		if (procfs_status(*candidate, "PPid") == pid)
			*ARRAY_PUSH(*children) = *candidate;
}

char *procfs_read(pid_t pid, const char *name)
{
	CLEANUP_FREE char *path = must_format("/proc/%d/%s", pid, name);
	char *text = NULL;

	error_free(file_read(path, 256 << 20, &text, NULL));
	return text;
}

void procfs_words(pid_t pid, const char *name, struct strings *words)
{
	CLEANUP_FREE char *path = must_format("/proc/%d/%s", pid, name);
	CLEANUP_FREE char *bytes = NULL;
	size_t size = 0;

	error_free(file_read(path, 64 << 20, &bytes, &size));
	for (size_t at = 0; bytes && at < size; at += strlen(bytes + at) + 1)
		strings_add(words, bytes + at);
}

bool procfs_has_thread_named(pid_t pid, const char *name)
{
	CLEANUP(pid_list_deinit) struct pid_list threads = { 0 };
	CLEANUP_FREE char *wanted = must_format("%.15s\n", name);

	procfs_threads(pid, &threads);
	ARRAY_FOR_EACH(thread, threads) {
		CLEANUP_FREE char *found = procfs_read(*thread, "comm");

		if (found && !strcmp(found, wanted))
			return true;
	}
	return false;
}

static bool leads_to(pid_t pid, int fd, const char *text)
{
	CLEANUP_FREE char *link = must_format("/proc/%d/fd/%d", pid, fd);
	char path[PATH_MAX];
	ssize_t size = readlink(link, path, sizeof(path));

	return size < 0 ? errno != ENOENT : memmem(path, (size_t)size, text, strlen(text)) != NULL;
}

bool procfs_has_open(pid_t pid, const char *text, int *fd)
{
	if (*fd >= 0 && leads_to(pid, *fd, text))
		return true;

	CLEANUP_FREE char *path = must_format("/proc/%d/fd", pid);
	CLEANUP(pid_list_deinit) struct pid_list descriptors = { 0 };
	list_ids(path, &descriptors);
	ARRAY_FOR_EACH(descriptor, descriptors) {
		if (leads_to(pid, *descriptor, text)) {
			*fd = *descriptor;
			return true;
		}
	}
	return !descriptors.count;
}

char procfs_state(pid_t pid)
{
	CLEANUP_FREE char *text = procfs_read(pid, "stat");
	const char *name_end = text ? strrchr(text, ')') : NULL;

	return (char)(name_end && name_end[1] ? name_end[2] : 0);
}

bool procfs_shares_namespace(pid_t pid, const char *kind)
{
	CLEANUP_FREE char *theirs = must_format("/proc/%d/ns/%s", pid, kind);
	CLEANUP_FREE char *ours = must_format("/proc/self/ns/%s", kind);
	struct stat a, b;

	return stat(ours, &a) != 0 || (stat(theirs, &b) == 0 && a.st_ino == b.st_ino);
}

long procfs_status(pid_t pid, const char *name)
{
	CLEANUP_FREE char *key = must_format("\n%s:", name);
	CLEANUP_FREE char *text = procfs_read(pid, "status");
	const char *line = text ? strstr(text, key) : NULL;
	return line ? strtol(line + strlen(key), NULL, 10) : -1;
}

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
	char arguments[255]; /* As much of it as an agent sends. */
	ssize_t size = fd < 0 ? -1 : read(fd, arguments, sizeof(arguments));

	return size > 0 ? procfs_join_title(arguments, (size_t)size) : NULL;
}

bool procfs_has_new_program(pid_t pid)
{
	CLEANUP_FREE char *title = procfs_title(pid);

	return title != NULL;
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
