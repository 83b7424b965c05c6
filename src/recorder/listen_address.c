#include "recorder/listen_address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>

#include "base/quantity.h"
#include "base/text.h"

#define BACKLOG 64

bool listen_address_parse(const char *text, union listen_address *address)
{
	const char *colon = strrchr(text, ':');
	CLEANUP_FREE char *host = must_format("%.*s", colon ? (int)(colon - text) : 0, text);
	int64_t port;

	if (!quantity_integer(colon ? colon + 1 : text, 0, UINT16_MAX, &port))
		return false;
	if (host[0] == '[' && text_ends_with(host, "]")) {
		*strrchr(host, ']') = '\0';
		address->v6 = (struct sockaddr_in6){ .sin6_family = AF_INET6,
						     .sin6_port = htons((uint16_t)port) };
		return inet_pton(AF_INET6, host + 1, &address->v6.sin6_addr) == 1;
	}
	address->v4 = (struct sockaddr_in){ .sin_family = AF_INET,
					    .sin_port = htons((uint16_t)port),
					    .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	return !colon || !strcmp(host, "localhost") ||
	       inet_pton(AF_INET, host, &address->v4.sin_addr) == 1;
}

char *listen_address_text(const union listen_address *address)
{
	char host[INET6_ADDRSTRLEN];

	if (address->any.sa_family == AF_INET6)
		return must_format("[%s]:%d",
				   inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof(host)),
				   ntohs(address->v6.sin6_port));
	return must_format("%s:%d", inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof(host)),
			   ntohs(address->v4.sin_port));
}

static struct error *explain_failure(const char *text)
{
	struct error *err = error_from_errno("cannot listen on %s", text);

	switch (err->code) {
	case EADDRINUSE:
		return error_advise(err, "choose another port, or 0 for any free one");
	case EADDRNOTAVAIL:
		return error_advise(err, "give an address of this machine, or only a port");
	case EACCES:
		return error_advise(err, "choose a port from 1024 up");
	default:
		return err;
	}
}

struct error *listen_address_open(union listen_address *address, int *ret)
{
	CLEANUP_FREE char *text = listen_address_text(address);
	bool is_v6 = address->any.sa_family == AF_INET6;
	socklen_t size = is_v6 ? sizeof(address->v6) : sizeof(address->v4);
	int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd < 0)
		return explain_failure(text);
	/* Without it, a restart would find the port taken by the last run's closed connections. */
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int));
	/* So [::] takes IPv4 too, whatever the system's default is. */
	if (is_v6)
		setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){ 0 }, sizeof(int));
	if (bind(fd, &address->any, size) != 0 || listen(fd, BACKLOG) != 0 ||
	    getsockname(fd, &address->any, &size) != 0) {
		struct error *err = explain_failure(text);

		closep(&fd);
		return err;
	}
	*ret = fd;
	return NULL;
}
