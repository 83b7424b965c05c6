#include "capture/rings/listener.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "wire/clock.h"

/*
 * Any local process can connect, so connections that send nothing are limited in number and time.
 */
#define MOST_CONNECTIONS 256
#define PATIENCE_NS (5 * NS_PER_S)
/* While the recorder is stopped, each waiting ring holds a megabyte and a descriptor. */
#define MOST_WAITING_RINGS 128

struct connection {
	int fd;
	int64_t since_ns;
};

struct listener {
	ARRAY(int) sockets;
	int epoll_fd;
	char token[WIRE_TOKEN_SIZE + 1];
	char address[WIRE_ADDRESS_SIZE];
	struct connection connections[MOST_CONNECTIONS];
	size_t connection_count;
};

static bool random_hex(char *text, size_t digits)
{
	if (getrandom(text, digits, 0) != (ssize_t)digits)
		return false;
	for (size_t i = 0; i < digits; i++)
		text[i] = "0123456789abcdef"[text[i] & 15];
	text[digits] = '\0';
	return true;
}

static bool watch(const struct listener *listener, int fd)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };

	return epoll_ctl(listener->epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0;
}

static bool listen_as(const struct listener *listener, int socket_fd, char suffix, int backlog)
{
	struct sockaddr_un name = { .sun_family = AF_UNIX };
	size_t length = strcspn(listener->address, ":");

	memcpy(name.sun_path + 1, listener->address, length);
	if (suffix)
		name.sun_path[++length] = suffix;

	socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
	return socket_fd >= 0 && bind(socket_fd, (struct sockaddr *)&name, size) == 0 &&
	       listen(socket_fd, backlog) == 0 && watch(listener, socket_fd);
}

struct error *listener_add(struct listener *listener, int socket_fd)
{
	/* The kernel admits one more than the backlog. */
	if (listen_as(listener, socket_fd, 0, MOST_WAITING_RINGS - 1) ||
	    (errno == EADDRINUSE &&
	     listen_as(listener, socket_fd, WIRE_OVERFLOW_SUFFIX, SOMAXCONN))) {
		*ARRAY_PUSH(listener->sockets) = socket_fd;
		return NULL;
	}
	closep(&socket_fd);
	/* EADDRINUSE means that we listen in that namespace already, for another process. */
	return errno == EADDRINUSE ? NULL : error_from_errno("cannot open a socket for the agents");
}

struct error *listener_create(int epoll_fd, struct listener **ret)
{
	struct listener *listener = must_calloc(1, sizeof(*listener));
	char unique[17] = "";
	struct error *err = NULL;

	if (!random_hex(unique, sizeof(unique) - 1) ||
	    !random_hex(listener->token, WIRE_TOKEN_SIZE))
		err = error_from_errno("cannot get random numbers");
	listener->epoll_fd = epoll_fd;
	snprintf(listener->address, sizeof(listener->address), "pausewatch-%s:%s:%u", unique,
		 listener->token, geteuid());
	for (int i = 0; !err && i < LISTENER_SOCKETS; i++)
		err = listener_add(listener, socket(AF_UNIX, LISTENER_SOCKET_TYPE, 0));
	if (err)
		listener_destroy(listener);
	else
		*ret = listener;
	return err;
}

static void close_connection(struct listener *listener, size_t index)
{
	close(listener->connections[index].fd);
	listener->connection_count--;
	memmove(&listener->connections[index], &listener->connections[index + 1],
		(listener->connection_count - index) * sizeof(struct connection));
}

void listener_destroy(struct listener *listener)
{
	if (!listener)
		return;
	while (listener->connection_count)
		close_connection(listener, 0);
	ARRAY_FOR_EACH(socket_fd, listener->sockets)
		close(*socket_fd);
	free(listener->sockets.items);
	free(listener);
}

const char *listener_address(const struct listener *listener)
{
	return listener->address;
}

/* Keeps the first descriptor of a message, and closes any others. */
static int received_descriptor(struct msghdr *message)
{
	struct cmsghdr *header = CMSG_FIRSTHDR(message);
	int first = -1;

	if (!header || header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_RIGHTS)
		return -1;
	for (size_t at = 0; CMSG_LEN(at + sizeof(int)) <= header->cmsg_len; at += sizeof(int)) {
		int fd;

		memcpy(&fd, CMSG_DATA(header) + at, sizeof(fd));
		if (first < 0)
			first = fd;
		else
			close(fd);
	}
	return first;
}

static bool knows_token(const struct listener *listener, const struct wire_hello *hello)
{
	unsigned difference = 0;

	for (size_t i = 0; i < WIRE_TOKEN_SIZE; i++)
		difference |= (unsigned char)(listener->token[i] ^ hello->token[i]);
	return !difference;
}

enum hello_status { HELLO_PENDING, HELLO_INVALID, HELLO_VALID };

static enum hello_status receive_hello(const struct listener *listener, int fd,
				       struct arrival *arrival)
{
	struct wire_hello *hello = &arrival->hello;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
	struct iovec part = { .iov_base = hello, .iov_len = sizeof(*hello) };
	struct msghdr message = { .msg_iov = &part,
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = sizeof(control) };
	struct ucred peer;
	socklen_t peer_size = sizeof(peer);

	memset(hello, 0, sizeof(*hello));
	if (recvmsg(fd, &message, MSG_CMSG_CLOEXEC) < 0)
		return errno == EAGAIN ? HELLO_PENDING : HELLO_INVALID;
	arrival->ring_fd = received_descriptor(&message);
	if (!knows_token(listener, hello) ||
	    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) != 0) {
		closep(&arrival->ring_fd);
		return HELLO_INVALID;
	}
	arrival->pid = peer.pid;
	hello->runtime[sizeof(hello->runtime) - 1] = '\0';
	hello->runtime_version[sizeof(hello->runtime_version) - 1] = '\0';
	hello->description[sizeof(hello->description) - 1] = '\0';
	return HELLO_VALID;
}

static void accept_connections(struct listener *listener, int socket_fd)
{
	/* An accept with no connection waiting still makes a socket, which costs far more than a
	 * poll. */
	while (listener->connection_count < MOST_CONNECTIONS &&
	       poll(&(struct pollfd){ .fd = socket_fd, .events = POLLIN }, 1, 0) > 0) {
		int fd = accept4(socket_fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

		if (fd < 0)
			return;
		watch(listener, fd);
		listener->connections[listener->connection_count++] =
			(struct connection){ fd, monotonic_ns() };
	}
}

bool listener_next(struct listener *listener, struct arrival *arrival)
{
	ARRAY_FOR_EACH(socket_fd, listener->sockets)
		accept_connections(listener, *socket_fd);
	for (size_t i = 0; i < listener->connection_count;) {
		enum hello_status status =
			receive_hello(listener, listener->connections[i].fd, arrival);

		if (status == HELLO_PENDING &&
		    monotonic_ns() - listener->connections[i].since_ns < PATIENCE_NS) {
			i++;
			continue;
		}
		close_connection(listener, i);
		if (status == HELLO_VALID)
			return true;
	}
	return false;
}

bool listener_expects_more(const struct listener *listener)
{
	return listener->connection_count != 0;
}
