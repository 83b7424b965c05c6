#include "bench/server/proxy.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/text.h"
#include "bench/server/loopback.h"
#include "model/measure.h"

#define BUFFER_BYTES 16384
#define STATUS_START "HTTP/1."
/* Up to the first digit of the status. */
#define STATUS_BYTES (sizeof("HTTP/1.1 2") - 1)

enum { CLIENT, SERVER };

/* One end of a connection, with the bytes that it has sent and the other has not yet taken. */
struct endpoint {
	int fd;
	bool ended;
	size_t size, passed;
	char bytes[BUFFER_BYTES];
};

struct connection {
	struct endpoint ends[2];
	int64_t asked_ns, answered_ns; /* Of the request under way; 0 until then. */
	char status[STATUS_BYTES + 1];
	size_t status_size;
};

/* Between start and stop, only the thread touches anything but the descriptors. */
struct proxy {
	int listener, stop_fd, server_port;
	pthread_t thread;
	bool running;
	ARRAY(struct connection *) connections;
	struct proxy_traffic traffic;
	int failure; /* An errno, or 0. */
};

static void end_request(struct proxy *proxy, struct connection *connection)
{
	char status_class = connection->status[STATUS_BYTES - 1];

	if (connection->answered_ns) {
		proxy->traffic.other_protocol |=
			!text_starts_with(connection->status, STATUS_START);
		proxy->traffic.server_errors += status_class == '5';
		/* After "100 Continue" the client sends the rest of the same request. */
		if (status_class != '1') {
			*ARRAY_PUSH(proxy->traffic.request_ns) =
				connection->answered_ns - connection->asked_ns;
			connection->asked_ns = 0;
		}
	}
	connection->answered_ns = 0;
	connection->status_size = 0;
	memset(connection->status, 0, sizeof(connection->status));
}

static void note_arrival(struct proxy *proxy, struct connection *connection, size_t from)
{
	const struct endpoint *end = &connection->ends[from];

	if (from == CLIENT) {
		end_request(proxy, connection);
		connection->asked_ns = connection->asked_ns ?: monotonic_ns();
	} else if (connection->asked_ns) {
		connection->answered_ns = monotonic_ns();
		for (size_t i = 0; i < end->size && connection->status_size < STATUS_BYTES; i++)
			connection->status[connection->status_size++] = end->bytes[i];
	}
}

/* Moves bytes one way. An error ends that way, and the other end learns of it as an end of file. */
static void pass_on(struct proxy *proxy, struct connection *connection, size_t from)
{
	struct endpoint *end = &connection->ends[from];
	int to = connection->ends[!from].fd;

	if (!end->size && !end->ended) {
		ssize_t got = recv(end->fd, end->bytes, BUFFER_BYTES, 0);

		if (got > 0) {
			end->size = (size_t)got;
			note_arrival(proxy, connection, from);
		} else if (got == 0 || errno != EAGAIN) {
			end->ended = true;
			shutdown(to, SHUT_WR);
		}
	}
	if (!end->size)
		return;

	ssize_t sent = send(to, end->bytes + end->passed, end->size - end->passed, MSG_NOSIGNAL);
	bool failed = sent < 0 && errno != EAGAIN;
	end->passed += sent > 0 ? (size_t)sent : 0;
	end->ended |= failed;
	if (failed || end->passed == end->size)
		end->size = end->passed = 0;
}

static void close_connection(struct proxy *proxy, size_t index)
{
	struct connection *connection = proxy->connections.items[index];

	end_request(proxy, connection);
	close(connection->ends[CLIENT].fd);
	close(connection->ends[SERVER].fd);
	free(connection);
	proxy->connections.items[index] = proxy->connections.items[--proxy->connections.count];
}

static void accept_client(struct proxy *proxy)
{
	int client = accept4(proxy->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	int server = client < 0 ? -1 : loopback_connect(proxy->server_port);

	if (server < 0) {
		if (errno != EAGAIN && errno != ECONNABORTED)
			proxy->failure = errno;
		closep(&client);
		return;
	}

	struct connection *connection = must_calloc(1, sizeof(*connection));
	connection->ends[CLIENT].fd = client;
	connection->ends[SERVER].fd = server;
	*ARRAY_PUSH(proxy->connections) = connection;
}

static struct pollfd interest_in(const struct connection *connection, size_t which)
{
	const struct endpoint *end = &connection->ends[which];
	short events = (short)((end->size || end->ended ? 0 : POLLIN) |
			       (connection->ends[!which].size ? POLLOUT : 0));

	/* poll reports a hang-up even if nothing is asked for. */
	return (struct pollfd){ .fd = events ? end->fd : -1, .events = events };
}

/* Returns false once it is told to stop. */
static bool serve_once(struct proxy *proxy)
{
	size_t count = proxy->connections.count;
	CLEANUP_FREE struct pollfd *watched = must_calloc(2 * count + 2, sizeof(*watched));
	struct pollfd *listener = &watched[2 * count], *stop = listener + 1;

	for (size_t i = 0; i < 2 * count; i++)
		watched[i] = interest_in(proxy->connections.items[i / 2], i % 2);
	*listener = (struct pollfd){ .fd = proxy->listener, .events = POLLIN };
	*stop = (struct pollfd){ .fd = proxy->stop_fd, .events = POLLIN };
	poll(watched, 2 * count + 2, -1);
	for (size_t i = count; i--;) {
		struct connection *connection = proxy->connections.items[i];

		if (!watched[2 * i].revents && !watched[2 * i + 1].revents)
			continue;
		pass_on(proxy, connection, CLIENT);
		pass_on(proxy, connection, SERVER);
		if (connection->ends[CLIENT].ended && connection->ends[SERVER].ended)
			close_connection(proxy, i);
	}
	if (listener->revents)
		accept_client(proxy);
	return !stop->revents;
}

static void *serve(void *context)
{
	struct proxy *proxy = context;

	while (!proxy->failure && serve_once(proxy))
		continue;
	while (proxy->connections.count)
		close_connection(proxy, 0);
	/* Refuse further connections, or the load would wait for answers until it timed out. */
	if (proxy->failure)
		shutdown(proxy->listener, SHUT_RDWR);
	return NULL;
}

struct error *proxy_create(int server_port, int *port, struct proxy **ret)
{
	struct proxy *proxy = must_calloc(1, sizeof(*proxy));

	proxy->server_port = server_port;
	proxy->stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	proxy->listener = proxy->stop_fd < 0 ? -1 : loopback_listen(port);
	if (proxy->listener < 0) {
		struct error *err = error_from_errno("cannot listen on 127.0.0.1");

		proxy_destroy(proxy);
		return err;
	}
	*ret = proxy;
	return NULL;
}

static void end_thread(struct proxy *proxy)
{
	eventfd_t ignored;

	if (!proxy->running)
		return;
	eventfd_write(proxy->stop_fd, 1);
	pthread_join(proxy->thread, NULL);
	eventfd_read(proxy->stop_fd, &ignored);
	proxy->running = false;
}

void proxy_destroy(struct proxy *proxy)
{
	if (!proxy)
		return;
	end_thread(proxy);
	closep(&proxy->listener);
	closep(&proxy->stop_fd);
	free((void *)proxy->connections.items);
	free(proxy->traffic.request_ns.items);
	free(proxy);
}

struct error *proxy_start(struct proxy *proxy)
{
	errno = pthread_create(&proxy->thread, NULL, serve, proxy);
	proxy->running = !errno;
	return errno ? error_from_errno("cannot start a thread") : NULL;
}

struct error *proxy_stop(struct proxy *proxy, struct proxy_traffic *traffic)
{
	end_thread(proxy);
	*traffic = proxy->traffic;
	proxy->traffic = (struct proxy_traffic){ 0 };
	errno = proxy->failure;
	return errno ? error_from_errno("cannot pass a connection on to it") : NULL;
}
