#include "os/process_memory.h"

#include <stdlib.h>
#include <string.h>

#include "os/procfs.h"

static int64_t bytes_after(const char *text, const char *name)
{
	const char *at = text ? strstr(text, name) : NULL;

	return at ? strtoll(at + strlen(name), NULL, 10) * 1024 : -1;
}

struct resident_memory process_resident_memory(pid_t pid)
{
	CLEANUP_FREE char *status = procfs_read(pid, "status");

	return (struct resident_memory){ bytes_after(status, "\nVmRSS:"),
					 bytes_after(status, "\nVmHWM:") };
}

int64_t process_proportional_bytes(pid_t pid)
{
	CLEANUP_FREE char *sums = procfs_read(pid, "smaps_rollup");

	return bytes_after(sums, "\nPss:");
}

int64_t process_unshared_bytes(pid_t pid)
{
	CLEANUP_FREE char *sums = procfs_read(pid, "smaps_rollup");

	return bytes_after(sums, "\nPrivate_Dirty:");
}
