/* Built instead of metrics_server.c, which needs libmicrohttpd. */
#include "recorder/metrics_server.h"

struct error *metrics_server_open(union listen_address, const char *, const struct live_totals *,
				  const struct observer *, struct metrics_server **)
{
	return error_new("this pausewatch was built without --listen; use --metrics FILE, or "
			 "install libmicrohttpd and build it with -Dlisten=enabled");
}

void metrics_server_close(struct metrics_server *)
{
}

int metrics_server_fd(const struct metrics_server *)
{
	return -1;
}

void metrics_server_service(struct metrics_server *, struct capture *)
{
}
