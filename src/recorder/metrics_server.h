/*
 * `record --listen`: serves /metrics over HTTP. It has no thread. The recorder's loop runs it
 * between two drains of the rings, and it never waits for a client. With no client connected, it
 * never wakes the recorder.
 */
#pragma once

#include "capture/capture.h"
#include "recorder/listen_address.h"
#include "recorder/observer.h"

struct metrics_server;

/*
 * Listens, and tells the observer where. The series have the label `app` of the metrics file, if
 * that is not NULL. The totals must outlive the server. The functions below accept a NULL server.
 */
[[nodiscard]] struct error *metrics_server_open(union listen_address address,
						const char *metrics_file,
						const struct live_totals *totals,
						const struct observer *observer,
						struct metrics_server **ret);
void metrics_server_close(struct metrics_server *server);

/* Readable while metrics_server_service has work to do. It is -1 without a server. */
int metrics_server_fd(const struct metrics_server *server);

/* Never blocks. Before it answers a scrape, it brings the totals up to date from the capture. */
void metrics_server_service(struct metrics_server *server, struct capture *capture);
