/*
 * TCP sockets on 127.0.0.1. They do not block. Each function returns -1, with errno set, on
 * failure.
 */
#pragma once

/* Listens on a free port, and stores its number in *port. */
int loopback_listen(int *port);
/* The connection may still be under way. */
int loopback_connect(int port);
