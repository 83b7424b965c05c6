#include "os/available_memory.h"

#include <stdlib.h>

#include "base/file.h"

#define CGROUP_ROOT "/sys/fs/cgroup"
#define LARGEST_FILE (1 << 20)

/* The number after the key, or -1. A limit of "max" is no number. */
static int64_t number_in(const char *folder, const char *name, const char *key)
{
	CLEANUP_FREE char *path = must_format("%s/%s", folder, name);
	CLEANUP_FREE char *text = NULL;
	char *end;

	error_free(file_read(path, LARGEST_FILE, &text, NULL));
	const char *found = text ? strstr(text, key) : NULL;
	if (!found)
		return -1;

	int64_t number = strtoll(found + strlen(key), &end, 10);
	return end == found + strlen(key) ? -1 : number;
}

/* The kernel gives up a group's page cache before it refuses memory. */
static int64_t room_in_group(const char *folder)
{
	int64_t limit = number_in(folder, "memory.max", "");

	if (limit < 0)
		return INT64_MAX;

	int64_t used = number_in(folder, "memory.current", "") -
		       number_in(folder, "memory.stat", "\nactive_file ") -
		       number_in(folder, "memory.stat", "\ninactive_file ");
	return limit > used ? limit - used : 0;
}

/* A limit can be set on our own group, or on any above it. */
static int64_t room_in_groups(void)
{
	CLEANUP_FREE char *text = NULL;
	int64_t room = INT64_MAX;

	error_free(file_read("/proc/self/cgroup", LARGEST_FILE, &text, NULL));
	const char *line = text ? strstr(text, "0::/") : NULL;
	if (!line)
		return room;

	CLEANUP_FREE char *folder =
		must_format(CGROUP_ROOT "%.*s", (int)strcspn(line + 3, "\n"), line + 3);
	for (; strlen(folder) >= strlen(CGROUP_ROOT); *strrchr(folder, '/') = '\0') {
		int64_t here = room_in_group(folder);

		room = here < room ? here : room;
	}
	return room;
}

int64_t available_memory_bytes(void)
{
	int64_t kilobytes = number_in("/proc", "meminfo", "MemAvailable:");
	int64_t room = room_in_groups();

	if (kilobytes < 0)
		return -1;
	return kilobytes * 1024 < room ? kilobytes * 1024 : room;
}
