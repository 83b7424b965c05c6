/* Takes in the agents that call, and feeds their events to a timeline. */
#pragma once

#include "base/error.h"
#include "capture/feed.h"
#include "capture/timeline.h"

/* Service a collector at least this often: a ring holds about 300 ms of the fastest pauses. */
#define COLLECTOR_TICK_MS 20

struct collector;

[[nodiscard]] struct error *collector_create(struct timeline *timeline, struct collector **ret);
void collector_destroy(struct collector *collector);
DEFINE_CLEANUP(struct collector *, collector_destroy)

/* What an agent needs in order to call. */
const char *collector_address(const struct collector *collector);

/* Takes a new socket from another network namespace, and listens there too. */
[[nodiscard]] struct error *collector_listen_on(struct collector *collector, int socket_fd);

/* The collector owns the source from here on, and keeps it until it is finished. */
void collector_add_source(struct collector *collector, struct source *source);
/* Makes collector_fd readable when this one becomes so. */
void collector_watch(struct collector *collector, int fd);
struct timeline *collector_timeline(const struct collector *collector);
bool collector_is_ready(const struct collector *collector);
/* The failure of some source, or NULL. */
[[nodiscard]] struct error *collector_take_failure(struct collector *collector);

/* Readable when an agent calls or a process ends. */
int collector_fd(const struct collector *collector);

/* Never blocks. */
void collector_service(struct collector *collector);

/* Sends the state of each running process, so that a recording cut off here is true. */
void collector_checkpoint(struct collector *collector);

/* The processes being recorded, by index from 0; NULL past the last. */
const struct process *collector_running(const struct collector *collector, size_t index);

/* A forked child or a caller is about to say hello. This passes within seconds at the most. */
bool collector_expects_more(const struct collector *collector);

/* Stops every agent, ends its entry, and takes in no more. */
void collector_detach(struct collector *collector);
