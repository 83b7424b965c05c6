/* The [ADDRESS:]PORT of `record --listen`, and the socket that listens there. */
#pragma once

#include <netinet/in.h>

#include "base/error.h"

/* All zero for none. */
union listen_address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

static inline bool listen_address_is_set(const union listen_address *address)
{
	return address->any.sa_family != AF_UNSPEC;
}

/* Takes "9464", "localhost:9464", "10.0.0.5:9464" or "[::1]:9464". It looks up no name. */
bool listen_address_parse(const char *text, union listen_address *address);

/* As in a URL. The caller frees it. */
char *listen_address_text(const union listen_address *address);

/* Port 0 is replaced by the one that the kernel chose. The caller closes *ret. */
[[nodiscard]] struct error *listen_address_open(union listen_address *address, int *ret);
