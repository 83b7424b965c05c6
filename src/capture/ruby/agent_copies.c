#include "capture/ruby/agent_copies.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "wire/records.h"
#include "wire/ring.h"

/* The stub's name has the version of its mailbox first. */
#define COPY(number, fd_folder) \
	{ \
		"pausewatch-stub-1." #number, "pausewatch_ruby.so", "pausewatch_attach", \
			"pausewatch_ruby.so." #number, fd_folder \
	}

/* Each takes two of the 32 postponed jobs that Ruby has room for. */
static const struct injected_agent copies[] = {
	COPY(1, "/proc/self/./fd/."),
	COPY(2, "/proc/self/.//fd"),
	COPY(3, "/proc/self//./fd"),
	COPY(4, "/proc/./self/./fd"),
};

/* The ring's robust futex word: see wire/ring.h. A copy without a ring has no recorder either. */
static uint32_t recorder_of(const struct remote *remote, uint32_t copy)
{
	CLEANUP_FREE char *name = must_format("memfd:" WIRE_RING_NAME "%u ", copy);
	const struct mapping *ring = remote_mapping_named(remote, name);
	uint32_t word;

	return ring && remote_read(remote, ring->start + offsetof(struct ring, recorder), &word,
				   sizeof(word))
		       ? word
		       : FUTEX_OWNER_DIED;
}

bool agent_copy_serves_us(const struct remote *remote)
{
	for (uint32_t copy = 1; copy <= ARRAY_SIZE(copies); copy++)
		if (recorder_of(remote, copy) == (uint32_t)gettid())
			return true;
	return false;
}

/*
 * A sleeping process has no ring yet to show that a copy is taken. The lock is an abstract socket
 * name, which the kernel frees when we exit.
 */
static bool take_lock(pid_t pid, uint32_t copy, int *lock_fd)
{
	struct sockaddr_un name = { .sun_family = AF_UNIX };
	struct stat space = { 0 };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	stat("/proc/self/ns/pid", &space);
	snprintf(name.sun_path + 1, sizeof(name.sun_path) - 1, "pausewatch-target-%lu-%d-%u",
		 space.st_ino, pid, copy);
	if (bind(fd, (struct sockaddr *)&name, sizeof(name)) != 0 && errno == EADDRINUSE) {
		close(fd);
		return false;
	}
	*lock_fd = fd;
	return true;
}

struct error *agent_copy_reserve(struct injection *injection, int *lock_fd)
{
	const struct remote *remote = injection->remote;

	for (uint32_t copy = 1; copy <= ARRAY_SIZE(copies); copy++) {
		if (!(recorder_of(remote, copy) & FUTEX_OWNER_DIED) ||
		    !take_lock(remote->pid, copy, lock_fd))
			continue;
		injection->request.asked.copy = copy;
		injection_choose_agent(injection, &copies[copy - 1]);
		return NULL;
	}
	return error_new(
		"%zu other pausewatch processes are attached to it; stop one of them first",
		ARRAY_SIZE(copies));
}
