/* Reading files with no more rights than another process has. */
#pragma once

#include <sys/types.h>

#include "base/memory.h"

struct file_rights {
	uid_t user;
	gid_t group;
	ARRAY(gid_t) groups;
};

/* For a process of which nothing is known: ours, or nobody's if we are root. */
struct file_rights file_rights_least(void);

/* Leaves them as they are if the process is gone. */
void file_rights_update(struct file_rights *rights, pid_t pid);
void file_rights_deinit(struct file_rights *rights);

/* Calls the function with those rights. NULL if they cannot be taken on. */
char *file_rights_call(const struct file_rights *rights, char *(*function)(const void *),
		       const void *argument);
