#include "os/memory_room.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "os/procfs.h"

static const struct hierarchy {
	const char *mark; /* What comes before the path in /proc/PID/cgroup. */
	const char *mount, *limit, *usage, *reclaimable;
} hierarchies[] = {
	{ "0::", "/sys/fs/cgroup", "memory.max", "memory.current", "\ninactive_file " },
	{ ":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
	  "\ntotal_inactive_file " },
};

/* The number after the key; -1 if there is none, as in a limit of "max". */
static int64_t number_in(const char *folder, const char *name, const char *key)
{
	CLEANUP_FREE char *path = must_format("%s/%s", folder, name);
	CLEANUP_FREE char *text = NULL;
	char *end;

	error_free(file_read(path, 1 << 20, &text, NULL));
	const char *found = text ? strstr(text, key) : NULL;
	if (!found)
		return -1;

	int64_t number = strtoll(found + strlen(key), &end, 10);
	return end > found + strlen(key) ? number : -1;
}

static int64_t room_within(const struct hierarchy *hierarchy, const char *cgroups, int64_t room)
{
	const char *path = strstr(cgroups, hierarchy->mark);

	if (!path)
		return room;
	path += strlen(hierarchy->mark);

	CLEANUP_FREE char *folder =
		must_format("%s%.*s", hierarchy->mount, (int)strcspn(path, "\n"), path);
	for (; strlen(folder) >= strlen(hierarchy->mount); *strrchr(folder, '/') = '\0') {
		int64_t limit = number_in(folder, hierarchy->limit, "");
		int64_t used = number_in(folder, hierarchy->usage, "");
		int64_t reclaimable = number_in(folder, "memory.stat", hierarchy->reclaimable);

		if (limit < 0 || used < 0)
			continue;
		if (reclaimable > 0 && reclaimable < used)
			used -= reclaimable;
		if (room < 0 || limit - used < room)
			room = limit > used ? limit - used : 0;
	}
	return room;
}

int64_t memory_room(pid_t pid)
{
	CLEANUP_FREE char *cgroups = procfs_read(pid, "cgroup");
	int64_t available_kb = number_in("/proc", "meminfo", "\nMemAvailable:");
	int64_t room = available_kb < 0 ? -1 : available_kb * 1024;

	for (size_t i = 0; cgroups && i < ARRAY_SIZE(hierarchies); i++)
		room = room_within(&hierarchies[i], cgroups, room);
	return room;
}

void memory_sacrifice_first(pid_t pid)
{
	CLEANUP_FREE char *path = must_format("/proc/%d/oom_score_adj", pid);
	CLEANUP_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd >= 0)
		file_write_all(fd, "1000", 4);
}
