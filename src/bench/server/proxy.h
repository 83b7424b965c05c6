/*
 * Times a server's requests, whatever its runtime and whatever makes the load. The load connects to
 * the proxy, which passes every byte on unchanged. A request lasts from its first byte to the last
 * byte that comes back before the next request or the end of the connection.
 */
#pragma once

#include "base/error.h"

struct proxy;

struct proxy_traffic {
	ARRAY(int64_t) request_ns; /* Of those that got an answer. */
	size_t server_errors; /* Answers with a status of 500 or more. */
	/* Something other than HTTP/1 was spoken, so the times mean nothing. */
	bool other_protocol;
};

/* It listens from now on, and gives its port. */
[[nodiscard]] struct error *proxy_create(int server_port, int *port, struct proxy **ret);
void proxy_destroy(struct proxy *proxy);

/* It works on a thread of its own, so that nothing else that we do delays a request. */
[[nodiscard]] struct error *proxy_start(struct proxy *proxy);
/* Closes all connections. The caller frees traffic->request_ns.items, whatever the result. */
[[nodiscard]] struct error *proxy_stop(struct proxy *proxy, struct proxy_traffic *traffic);
