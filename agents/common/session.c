#include "common/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "wire/clock.h"

static struct ring *region;
static struct ring *_Atomic active;
static char known_name[WIRE_TITLE_SIZE];

/* Once our recorder has gone, any user could listen under its name. */
static bool peer_is_trusted(int socket_fd, uid_t recorder)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return getsockopt(socket_fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
	       (peer.uid == recorder || peer.uid == 0 || peer.uid == geteuid());
}

/* Fails with EAGAIN if too many are waiting there already. */
static int connect_to_recorder(const char *address, char suffix, char *token)
{
	struct sockaddr_un name = { .sun_family = AF_UNIX };
	size_t length = strcspn(address, ":");
	const char *secret = address + length + 1;

	errno = EINVAL;
	if (!address[length] || length + 1 >= sizeof(name.sun_path) ||
	    strlen(secret) <= WIRE_TOKEN_SIZE)
		return -1;
	memcpy(name.sun_path + 1, address, length);
	if (suffix)
		name.sun_path[++length] = suffix;
	memcpy(token, secret, WIRE_TOKEN_SIZE);

	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
	if (fd < 0)
		return -1;
	if (connect(fd, (struct sockaddr *)&name, size) == 0 &&
	    peer_is_trusted(fd, (uid_t)strtoul(secret + WIRE_TOKEN_SIZE + 1, NULL, 10)))
		return fd;

	int failure = errno;
	close(fd);
	errno = failure;
	return -1;
}

static void read_command_line(char *title)
{
	int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);

	memset(title, 0, WIRE_TITLE_SIZE);
	if (fd < 0 || read(fd, title, WIRE_TITLE_SIZE - 1) <= 0)
		strncpy(title, program_invocation_name, WIRE_TITLE_SIZE - 1);
	if (fd >= 0)
		close(fd);
}

static bool send_hello(int socket_fd, struct wire_hello *hello, int ring_fd)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = { 0 };
	struct iovec part = { .iov_base = hello, .iov_len = sizeof(*hello) };
	struct msghdr message = { .msg_iov = &part, .msg_iovlen = 1 };

	hello->version = WIRE_VERSION;
	hello->pid = getpid();
	hello->parent_pid = getppid();
	read_command_line(hello->title);
	hello->monotonic_ns = hello->monotonic_ns ?: monotonic_ns();
	hello->unix_ns = clock_ns(CLOCK_REALTIME) - (monotonic_ns() - hello->monotonic_ns);
	if (ring_fd >= 0) {
		struct cmsghdr header = { .cmsg_len = CMSG_LEN(sizeof(int)),
					  .cmsg_level = SOL_SOCKET,
					  .cmsg_type = SCM_RIGHTS };

		memcpy(control, &header, sizeof(header));
		memcpy(control + CMSG_LEN(0), &ring_fd, sizeof(ring_fd));
		message.msg_control = control;
		message.msg_controllen = sizeof(control);
	}
	return sendmsg(socket_fd, &message, MSG_NOSIGNAL) == (ssize_t)sizeof(*hello);
}

/*
 * The lock lasts as long as any mapping made from this descriptor, which is how the recorder sees
 * an exec or an exit. The seals keep either side from being faulted by a truncation.
 */
static int create_ring_file(unsigned copy)
{
	char name[sizeof(WIRE_RING_NAME) + 10];
	struct rlimit limit;

	/* Growing a file past this limit would raise SIGXFSZ in the program. */
	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < sizeof(struct ring)) {
		errno = EFBIG;
		return -1;
	}

	snprintf(name, sizeof(name), WIRE_RING_NAME "%u", copy);
	int fd = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0)
		return -1;
	int failure;
	do
		failure = fallocate(fd, 0, 0, sizeof(struct ring)) ? errno : 0;
	while (failure == EINTR);
	if (!failure && fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0 &&
	    flock(fd, LOCK_SH | LOCK_NB) == 0)
		return fd;
	failure = errno;
	close(fd);
	errno = failure;
	return -1;
}

static bool map_ring(int fd, int flags)
{
	void *mapped = mmap(region, sizeof(struct ring), PROT_READ | PROT_WRITE,
			    flags | (region ? MAP_FIXED : 0), fd, 0);

	if (mapped != MAP_FAILED)
		region = mapped;
	return mapped != MAP_FAILED;
}

bool session_open(const char *address, unsigned copy, struct wire_hello *hello)
{
	int socket_fd = connect_to_recorder(address, 0, hello->token);

	if (socket_fd < 0) {
		if (errno == EAGAIN)
			session_refuse(address, WIRE_REFUSED_OVERFLOW, hello);
		session_close();
		return false;
	}

	int ring_fd = create_ring_file(copy);
	bool mapped = ring_fd >= 0 && map_ring(ring_fd, MAP_SHARED | MAP_POPULATE);
	if (!mapped) {
		hello->refusal = WIRE_REFUSED_NO_RING;
		hello->error_number = errno;
	}
	bool opened = send_hello(socket_fd, hello, mapped ? ring_fd : -1) && mapped;
	close(socket_fd);
	if (ring_fd >= 0)
		close(ring_fd);

	strncpy(known_name, program_invocation_name, sizeof(known_name) - 1);
	if (opened)
		active = region;
	else
		session_close();
	return opened;
}

void session_refuse(const char *address, enum wire_refusal reason, struct wire_hello *hello)
{
	char suffix = reason == WIRE_REFUSED_OVERFLOW ? WIRE_OVERFLOW_SUFFIX : 0;
	int socket_fd = connect_to_recorder(address, suffix, hello->token);

	if (socket_fd < 0)
		return;
	hello->refusal = reason;
	send_hello(socket_fd, hello, -1);
	close(socket_fd);
}

bool session_has_listener(const char *address)
{
	char token[WIRE_TOKEN_SIZE];
	int socket_fd = connect_to_recorder(address, 0, token);

	if (socket_fd >= 0)
		close(socket_fd);
	return socket_fd >= 0;
}

void session_close(void)
{
	active = NULL;
	if (region)
		map_ring(-1, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
}

struct ring *session_ring(void)
{
	struct ring *ring = active;

	return ring && !ring_is_abandoned(ring) ? ring : NULL;
}

void session_suspend(void)
{
	active = NULL;
}

/* Setting the title overwrites the original argv[0], to which this name points. */
void session_update_title(void)
{
	struct ring *ring = session_ring();

	if (!ring || !strncmp(known_name, program_invocation_name, sizeof(known_name) - 1))
		return;
	strncpy(known_name, program_invocation_name, sizeof(known_name) - 1);
	ring_push(ring, WIRE_TITLE, known_name, sizeof(known_name));
}
