/*
 * The socket on which agents hand over their rings. It has an abstract name, so it leaves nothing
 * behind and a child that dropped its privileges can reach it; a secret keeps everyone else out.
 */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

#include "base/error.h"
#include "wire/records.h"
#include "wire/request.h"

#define LISTENER_SOCKET_TYPE (SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK)
/* In each network namespace: one for rings, and one for agents that found that one full. */
#define LISTENER_SOCKETS 2

struct listener;

struct arrival {
	struct wire_hello hello; /* Its strings are terminated; the rest is as the agent sent it. */
	pid_t pid; /* From the kernel, in our namespace. */
	int ring_fd; /* The receiver closes it. -1 with a refusal. */
};

/* Adds its descriptors to the given epoll set. */
[[nodiscard]] struct error *listener_create(int epoll_fd, struct listener **ret);
void listener_destroy(struct listener *listener);

/* Takes an unbound socket of another network namespace, and listens on it under the next name. */
[[nodiscard]] struct error *listener_add(struct listener *listener, int socket_fd);

/* For WIRE_ADDRESS_VARIABLE. */
const char *listener_address(const struct listener *listener);

/* Never blocks. Returns false when no agent is waiting. */
bool listener_next(struct listener *listener, struct arrival *arrival);

/* An agent has connected and has yet to send its hello. */
bool listener_expects_more(const struct listener *listener);
