#include "recorder/http_module.h"

#include <errno.h>
#include <microhttpd.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "wire/clock.h"

/* One more client ends the oldest connection, so that stuck clients cannot keep Prometheus out. */
#define MOST_CLIENTS 32
/* The library's own limit has room for the connections that are being ended. */
#define MOST_CONNECTIONS (2 * MOST_CLIENTS)
#define SILENCE_SECONDS 10

struct http_server {
	struct MHD_Daemon *daemon;
	int epoll_fd; /* It holds the library's epoll set, and the timer for its next timeout. */
	int timer_fd;
	int clients[MOST_CLIENTS]; /* Their sockets, oldest first. */
	size_t client_count;
	/* Only during a run, whose scrapes all get the same page. */
	http_page_maker *make_page;
	void *context;
	char *page;
};

/* Each connection serves one request, so none stays open between scrapes. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, char *text)
{
	struct MHD_Response *response =
		MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_COPY);

	if (!response)
		return MHD_NO;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
				"text/plain; version=0.0.4; charset=utf-8");
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
	if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
		MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");

	enum MHD_Result result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result answer(void *self, struct MHD_Connection *connection, const char *path,
			      const char *method, const char *, const char *, size_t *, void **)
{
	static char refusal[] = "pausewatch serves only GET /metrics\n";
	struct http_server *server = self;

	if (strcmp(path, "/metrics") != 0)
		return respond(connection, MHD_HTTP_NOT_FOUND, refusal);
	if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
		return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, refusal);
	if (!server->page)
		server->page = server->make_page(server->context);
	return respond(connection, MHD_HTTP_OK, server->page);
}

static void forget_client(struct http_server *server, int fd)
{
	size_t kept = 0;

	for (size_t i = 0; i < server->client_count; i++)
		if (server->clients[i] != fd)
			server->clients[kept++] = server->clients[i];
	server->client_count = kept;
}

/* The library tells of a connection's end before it closes the socket. */
static void track_client(void *self, struct MHD_Connection *connection, void **,
			 enum MHD_ConnectionNotificationCode code)
{
	struct http_server *server = self;
	int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;

	if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
		forget_client(server, fd);
		return;
	}
	if (server->client_count == MOST_CLIENTS) {
		shutdown(server->clients[0], SHUT_RDWR);
		forget_client(server, server->clients[0]);
	}
	server->clients[server->client_count++] = fd;
}

static bool watch(const struct http_server *server, int fd)
{
	return epoll_ctl(server->epoll_fd, EPOLL_CTL_ADD, fd,
			 &(struct epoll_event){ .events = EPOLLIN }) == 0;
}

static void stop(struct http_server *server)
{
	int saved_errno = errno;

	if (server->daemon)
		MHD_stop_daemon(server->daemon);
	close(server->epoll_fd);
	close(server->timer_fd);
	free(server);
	errno = saved_errno;
}

static struct http_server *start(int socket_fd)
{
	struct http_server *server = calloc(1, sizeof(*server));

	if (!server)
		return NULL;
	server->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	server->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	server->daemon = MHD_start_daemon(
		MHD_USE_EPOLL, 0, NULL, NULL, answer, server, MHD_OPTION_LISTEN_SOCKET, socket_fd,
		MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
		SILENCE_SECONDS, MHD_OPTION_NOTIFY_CONNECTION, track_client, server,
		MHD_OPTION_END);
	if (server->daemon && watch(server, server->timer_fd) &&
	    watch(server, MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd))
		return server;
	stop(server);
	return NULL;
}

static int descriptor(const struct http_server *server)
{
	return server->epoll_fd;
}

/* Setting the timer also makes it unreadable again. A time of 0 turns it off. */
static void set_timer(const struct http_server *server)
{
	MHD_UNSIGNED_LONG_LONG ms;
	int64_t ns =
		MHD_get_timeout(server->daemon, &ms) == MHD_YES ? (int64_t)ms * NS_PER_MS + 1 : 0;

	timerfd_settime(server->timer_fd, 0,
			&(struct itimerspec){ .it_value = { ns / NS_PER_S, ns % NS_PER_S } }, NULL);
}

static void run(struct http_server *server, http_page_maker *make_page, void *context)
{
	if (epoll_wait(server->epoll_fd, &(struct epoll_event){ 0 }, 1, 0) <= 0)
		return;
	server->make_page = make_page;
	server->context = context;
	MHD_run(server->daemon);
	free(server->page);
	server->page = NULL;
	set_timer(server);
}

const struct http_module http_module = { start, stop, descriptor, run };
