/*
 * The HTTP server of `record --listen`. It is a module that is loaded on demand, because
 * libmicrohttpd starts GnuTLS, which would slow the start of every other command.
 */
#pragma once

#define HTTP_MODULE_FILE "pausewatch_http.so"
#define HTTP_MODULE_SYMBOL "http_module"

struct http_server;

/* Gives the text of /metrics, which the server frees. */
typedef char *http_page_maker(void *context);

struct http_module {
	/* Takes the listening socket. It returns NULL, with errno set, if it fails. */
	struct http_server *(*start)(int socket_fd);
	void (*stop)(struct http_server *server);
	/* Readable while `run` has work to do. */
	int (*fd)(const struct http_server *server);
	/* Never blocks, and makes the page once at most. */
	void (*run)(struct http_server *server, http_page_maker *make_page, void *context);
};
