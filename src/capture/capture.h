/*
 * A capture gathers the events of all recorded processes, and sends them to a timeline. They come
 * from targets, which are processes whose agent has connected, and from feeds.
 */
#pragma once

#include "base/error.h"
#include "capture/feed.h"
#include "capture/timeline.h"
#include "wire/request.h"

/* Service a capture at least this often, unless capture_prepare_to_sleep allows more. */
#define CAPTURE_TICK_MS ((int)(TIMELINE_TICK_NS / NS_PER_MS))

struct capture;

[[nodiscard]] struct error *capture_create(struct timeline *timeline, struct agent_request request,
					   struct capture **ret);
void capture_destroy(struct capture *capture);
DEFINE_CLEANUP(struct capture *, capture_destroy)

/* Where agents connect, and what is asked of them. */
const char *capture_address(const struct capture *capture);
const struct agent_request *capture_request(const struct capture *capture);

/* Takes a new socket from another network namespace, and listens there too. */
[[nodiscard]] struct error *capture_listen_on(struct capture *capture, int socket_fd);

/* The capture owns the feed from here on, and keeps it until it is finished. */
void capture_add_feed(struct capture *capture, struct feed *feed);
/* Makes capture_fd readable when this one becomes so. */
void capture_watch(struct capture *capture, int fd);
struct timeline *capture_timeline(const struct capture *capture);
bool capture_is_ready(const struct capture *capture);
/* The failure of some feed, or NULL. */
[[nodiscard]] struct error *capture_take_failure(struct capture *capture);

/* Readable when an agent connects or a process ends. */
int capture_fd(const struct capture *capture);

/*
 * Returns how much of that time may pass before the next service. Until then, capture_fd also
 * becomes readable when a ring begins to fill.
 */
int64_t capture_prepare_to_sleep(struct capture *capture, int64_t wanted_ns);

/* Never blocks. */
void capture_service(struct capture *capture);

/* Sends the state of each running process, so that the recording is right if it is cut off. */
void capture_checkpoint(struct capture *capture);

/* The processes being recorded, by index from 0; NULL past the last. */
const struct process *capture_running(const struct capture *capture, size_t index);

bool capture_has_running(const struct capture *capture, pid_t pid);

/* True while a forked child or an agent is about to say hello, which takes seconds at most. */
bool capture_expects_more(const struct capture *capture);

/* Stops every agent, sends the end of each process, and accepts no more agents. */
void capture_detach(struct capture *capture);

/*
 * Empties the caches of stacks, so that a stack which is sampled again is sent again. Then tells
 * which of the earlier frames and stacks are still in use.
 */
void capture_release_stacks(struct capture *capture, struct id_visitor in_use);
