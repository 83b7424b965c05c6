/*
 * When a thread dies, the kernel walks its robust futex list and marks each word that holds the
 * thread's id. The word must be in the ring, but the list must not: the target could rewrite it.
 * So each ring is mapped right behind a private page that holds its list entry, at the fixed
 * distance that the kernel needs. This replaces glibc's list, which only robust mutexes use.
 */
#include "capture/rings/ring_link.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "capture/rings/doorbell.h"

/* A multiple of every page size. */
#define PRIVATE_BYTES 65536

struct ring_link {
	struct robust_list entry;
	struct ring_reader reader;
	struct doorbell *doorbell; /* NULL until the first long sleep. */
	int fd;
};

static struct robust_list_head claimed = {
	.list.next = &claimed.list,
	.futex_offset = PRIVATE_BYTES + offsetof(struct ring, recorder),
};

static void claim(struct ring_link *link)
{
	syscall(SYS_set_robust_list, &claimed, sizeof(claimed));
	link->entry.next = claimed.list.next;
	claimed.list.next = &link->entry;
	link->reader.ring->recorder = (uint32_t)gettid();
}

static bool is_sealed_ring(int fd)
{
	struct stat status;
	int seals = fcntl(fd, F_GET_SEALS);

	return seals >= 0 && (seals & F_SEAL_SHRINK) && fstat(fd, &status) == 0 &&
	       status.st_size == sizeof(struct ring);
}

struct error *ring_link_open(int ring_fd, struct ring_link **ret)
{
	if (!is_sealed_ring(ring_fd))
		return error_new("its agent sent something other than a ring");

	/*
	 * The descriptor that we received shares the agent's file lock, and so cannot see it. We
	 * open the file again to be able to test for that lock.
	 */
	CLEANUP_FREE char *path = must_format("/proc/self/fd/%d", ring_fd);
	CLEANUP_CLOSE int fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return error_from_errno("cannot open its ring through /proc");

	char *start = mmap(NULL, PRIVATE_BYTES + sizeof(struct ring), PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (start == MAP_FAILED)
		return error_from_errno("cannot map its ring");
	void *ring = mmap(start + PRIVATE_BYTES, sizeof(struct ring), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_FIXED, fd, 0);
	if (ring == MAP_FAILED) {
		struct error *err = error_from_errno("cannot map its ring");

		munmap(start, PRIVATE_BYTES + sizeof(struct ring));
		return err;
	}

	*ret = (struct ring_link *)start;
	**ret = (struct ring_link){ .reader.ring = ring, .fd = fd };
	fd = -1;
	claim(*ret);
	return NULL;
}

void ring_link_close(struct ring_link *link)
{
	struct robust_list *before = &claimed.list;

	if (!link)
		return;
	ring_link_release(link);
	doorbell_destroy(link->doorbell);
	while (before->next != &link->entry)
		before = before->next;
	before->next = link->entry.next;
	close(link->fd);
	munmap(link, PRIVATE_BYTES + sizeof(struct ring));
}

struct ring_reader *ring_link_reader(struct ring_link *link)
{
	return &link->reader;
}

bool ring_link_arm_doorbell(struct ring_link *link, int event_fd)
{
	if (!link->doorbell)
		link->doorbell = doorbell_create(link->reader.ring, event_fd);
	link->reader.ring->doorbell_is_armed = link->doorbell != NULL;
	return link->doorbell;
}

bool ring_link_is_claimed(const struct ring_link *link)
{
	return link->reader.ring->recorder == (uint32_t)gettid();
}

void ring_link_release(struct ring_link *link)
{
	link->reader.ring->recorder = FUTEX_OWNER_DIED;
}

bool ring_link_is_mapped_by_target(const struct ring_link *link)
{
	return flock(link->fd, LOCK_EX | LOCK_NB) != 0;
}
