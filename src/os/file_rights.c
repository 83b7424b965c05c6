#include "os/file_rights.h"

#include <grp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fsuid.h>
#include <unistd.h>

#include "os/procfs.h"

#define NOBODY 65534

struct file_rights file_rights_least(void)
{
	return (struct file_rights){ .user = geteuid() ?: NOBODY, .group = NOBODY };
}

/* The line gives the real, effective, saved and file system ids. We want the last. */
static unsigned file_system_id(char *ids)
{
	for (int i = 0; i < 3; i++)
		strtoul(ids, &ids, 10);
	return (unsigned)strtoul(ids, NULL, 10);
}

void file_rights_update(struct file_rights *rights, pid_t pid)
{
	CLEANUP_FREE char *status = procfs_read(pid, "status");
	char *users = status ? strstr(status, "\nUid:") : NULL;
	char *group = status ? strstr(status, "\nGid:") : NULL;
	char *groups = status ? strstr(status, "\nGroups:") : NULL;

	if (!users || !group || !groups)
		return;
	rights->user = file_system_id(users + strlen("\nUid:"));
	rights->group = file_system_id(group + strlen("\nGid:"));
	rights->groups.count = 0;
	for (char *at = groups + strlen("\nGroups:"), *end;; at = end) {
		gid_t id = (gid_t)strtoul(at, &end, 10);

		if (end == at)
			return;
		*ARRAY_PUSH(rights->groups) = id;
	}
}

void file_rights_deinit(struct file_rights *rights)
{
	free(rights->groups.items);
}

/* These calls report no failure, but return the id that was in force. */
static bool take_on(uid_t user, gid_t group)
{
	setfsgid(group);
	setfsuid(user);
	return (gid_t)setfsgid(group) == group && (uid_t)setfsuid(user) == user;
}

char *file_rights_call(const struct file_rights *rights, char *(*function)(const void *),
		       const void *argument)
{
	if (rights->user == geteuid())
		return function(argument);

	CLEANUP_FREE gid_t *own_groups = must_calloc(NGROUPS_MAX, sizeof(gid_t));
	int own_count = getgroups(NGROUPS_MAX, own_groups);
	/* Only root loses its right to read everything by changing its id. */
	if (geteuid() != 0 || own_count < 0 ||
	    setgroups(rights->groups.count, rights->groups.items) != 0)
		return NULL;

	char *result = take_on(rights->user, rights->group) ? function(argument) : NULL;
	take_on(geteuid(), getegid());
	setgroups((size_t)own_count, own_groups);
	return result;
}
