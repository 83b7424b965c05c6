#include "recorder/metrics_server.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "capture/resources.h"
#include "config.h"
#include "recorder/http_module.h"
#include "recorder/metrics_file.h"

struct metrics_server {
	const struct http_module *module;
	struct http_server *http;
	char *app;
	const struct live_totals *totals;
	struct capture *capture;
};

/* Only a static build has the module in the program itself. */
extern const struct http_module http_module __attribute__((weak));

static struct error *load_module(const struct http_module **module)
{
	CLEANUP_FREE char *path = NULL;

	if (!HAS_HTTP_MODULE)
		return error_new(
			"this pausewatch was built without --listen; use --metrics FILE, or "
			"install libmicrohttpd and build it with -Dlisten=enabled");
	*module = &http_module;
	if (*module)
		return NULL;

	struct error *err = resource_find(HTTP_MODULE_FILE, &path);
	if (err)
		return err;

	void *library = dlopen(path, RTLD_NOW);
	*module = library ? dlsym(library, HTTP_MODULE_SYMBOL) : NULL;
	return *module ? NULL : error_new("--listen needs libmicrohttpd: %s", dlerror());
}

struct error *metrics_server_open(union listen_address address, const char *metrics_file,
				  const struct live_totals *totals, const struct observer *observer,
				  struct metrics_server **ret)
{
	CLEANUP_FREE struct metrics_server *server = must_calloc(1, sizeof(*server));
	int socket_fd;
	struct error *err =
		load_module(&server->module) ?: listen_address_open(&address, &socket_fd);

	if (err)
		return err;

	CLEANUP_FREE char *place = listen_address_text(&address);
	server->http = server->module->start(socket_fd);
	if (!server->http)
		return error_from_errno("cannot serve HTTP on %s", place);
	server->app = metrics_file ? metrics_file_app(metrics_file) : NULL;
	server->totals = totals;
	observer_say(observer, "serving http://%s/metrics", place);
	*ret = TAKE(server);
	return NULL;
}

void metrics_server_close(struct metrics_server *server)
{
	if (!server)
		return;
	server->module->stop(server->http);
	free(server->app);
	free(server);
}

int metrics_server_fd(const struct metrics_server *server)
{
	return server ? server->module->fd(server->http) : -1;
}

static char *current_page(void *self)
{
	const struct metrics_server *server = self;

	capture_service(server->capture);
	capture_checkpoint(server->capture);
	return metrics_text(server->totals, server->app);
}

void metrics_server_service(struct metrics_server *server, struct capture *capture)
{
	if (!server)
		return;
	server->capture = capture;
	server->module->run(server->http, current_page, server);
}
