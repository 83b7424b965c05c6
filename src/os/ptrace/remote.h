/* Another process's memory and symbols, read while it runs. All of it is untrusted. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

struct mapping {
	uintptr_t start, end, offset;
	uint64_t inode; /* 0 for anonymous memory. */
	bool readable, executable;
	const char *path; /* Empty for anonymous memory. */
};

struct remote {
	pid_t pid;
	int pidfd;
	char *maps_text;
	ARRAY(struct mapping) mappings;
};

/* Call remote_deinit whatever the result. */
[[nodiscard]] struct error *remote_init(struct remote *remote, pid_t pid);
/* Fails with the code EACCES if we may not look. */
[[nodiscard]] struct error *remote_read_mappings(struct remote *remote);
void remote_deinit(struct remote *remote);

/* The first mapping whose file's name, without its folder, contains the text; or NULL. */
const struct mapping *remote_mapping_named(const struct remote *remote, const char *text);

/* These set errno. Write only while a thread is held, so that the pid cannot be another's. */
bool remote_read(const struct remote *remote, uintptr_t address, void *out, size_t size);
bool remote_write(const struct remote *remote, uintptr_t address, const void *bytes, size_t size);
/* One of its descriptors as one of ours, or -1. */
int remote_take_fd(const struct remote *remote, int fd);

/* Our user id as the process sees it. */
uid_t remote_view_of_our_uid(const struct remote *remote);
