#include "recorder/metrics_server.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>

#include "output/live/live.h"
#include "recorder/metrics_file.h"

/* One more client ends the oldest connection, so that stuck clients cannot keep Prometheus out. */
#define MOST_CLIENTS 32
/* The library's own limit has room for the connections that are being ended. */
#define MOST_CONNECTIONS (2 * MOST_CLIENTS)
#define SILENCE_SECONDS 10

struct metrics_server {
	struct MHD_Daemon *daemon;
	int epoll_fd; /* It holds the library's epoll set, and the timer for its next timeout. */
	int timer_fd;
	int clients[MOST_CLIENTS]; /* Their sockets, oldest first. */
	size_t client_count;
	char *app;
	const struct live_totals *totals;
	/* Only during a service, whose scrapes all get the same page. */
	struct capture *capture;
	struct MHD_Response *page;
};

/* Takes the text. Each connection serves one request, so none stays open between scrapes. */
static struct MHD_Response *text_response(char *text, const char *type)
{
	struct MHD_Response *response =
		must(MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE));

	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
	return response;
}

static struct MHD_Response *current_page(const struct metrics_server *server)
{
	char *text = NULL;
	size_t size;

	capture_service(server->capture);
	capture_checkpoint(server->capture);

	FILE *out = must(open_memstream(&text, &size));
	live_print_metrics(out, server->totals, server->app, clock_ns(CLOCK_REALTIME));
	fclose(out);
	return text_response(text, "text/plain; version=0.0.4; charset=utf-8");
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status)
{
	struct MHD_Response *response = text_response(
		must_strdup("pausewatch serves only GET /metrics\n"), "text/plain; charset=utf-8");

	if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
		MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");

	enum MHD_Result result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result answer(void *self, struct MHD_Connection *connection, const char *path,
			      const char *method, const char *, const char *, size_t *, void **)
{
	struct metrics_server *server = self;

	if (strcmp(path, "/metrics") != 0)
		return refuse(connection, MHD_HTTP_NOT_FOUND);
	if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
		return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED);
	if (!server->page)
		server->page = current_page(server);
	return MHD_queue_response(connection, MHD_HTTP_OK, server->page);
}

static void forget_client(struct metrics_server *server, int fd)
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
	struct metrics_server *server = self;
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

static bool watch(const struct metrics_server *server, int fd)
{
	return epoll_ctl(server->epoll_fd, EPOLL_CTL_ADD, fd,
			 &(struct epoll_event){ .events = EPOLLIN }) == 0;
}

/* Takes the socket. */
static bool start(struct metrics_server *server, int socket_fd)
{
	server->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	server->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	server->daemon = MHD_start_daemon(
		MHD_USE_EPOLL, 0, NULL, NULL, answer, server, MHD_OPTION_LISTEN_SOCKET, socket_fd,
		MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
		SILENCE_SECONDS, MHD_OPTION_NOTIFY_CONNECTION, track_client, server,
		MHD_OPTION_END);
	return server->daemon && watch(server, server->timer_fd) &&
	       watch(server,
		     MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
}

struct error *metrics_server_open(union listen_address address, const char *metrics_file,
				  const struct live_totals *totals, const struct observer *observer,
				  struct metrics_server **ret)
{
	int socket_fd;
	struct error *err = listen_address_open(&address, &socket_fd);

	if (err)
		return err;

	CLEANUP_FREE char *place = listen_address_text(&address);
	struct metrics_server *server = must_calloc(1, sizeof(*server));
	server->app = metrics_file ? metrics_file_app(metrics_file) : NULL;
	server->totals = totals;
	if (!start(server, socket_fd)) {
		err = error_from_errno("cannot serve HTTP on %s", place);
		metrics_server_close(server);
		return err;
	}
	observer_say(observer, "serving http://%s/metrics", place);
	*ret = server;
	return NULL;
}

void metrics_server_close(struct metrics_server *server)
{
	if (!server)
		return;
	if (server->daemon)
		MHD_stop_daemon(server->daemon);
	closep(&server->epoll_fd);
	closep(&server->timer_fd);
	free(server->app);
	free(server);
}

int metrics_server_fd(const struct metrics_server *server)
{
	return server ? server->epoll_fd : -1;
}

/* Setting the timer also makes it unreadable again. A time of 0 turns it off. */
static void set_timer(const struct metrics_server *server)
{
	MHD_UNSIGNED_LONG_LONG ms;
	int64_t ns =
		MHD_get_timeout(server->daemon, &ms) == MHD_YES ? (int64_t)ms * NS_PER_MS + 1 : 0;

	timerfd_settime(server->timer_fd, 0,
			&(struct itimerspec){ .it_value = { ns / NS_PER_S, ns % NS_PER_S } }, NULL);
}

void metrics_server_service(struct metrics_server *server, struct capture *capture)
{
	if (!server || epoll_wait(server->epoll_fd, &(struct epoll_event){ 0 }, 1, 0) <= 0)
		return;
	server->capture = capture;
	MHD_run(server->daemon);
	if (server->page)
		MHD_destroy_response(TAKE(server->page));
	set_timer(server);
}
