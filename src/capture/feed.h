/* A feed is work besides rings that a capture services: an attach, probes, or a growing log. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "model/model.h"

struct feed;

/* An optional member may be NULL. */
struct feed_type {
	void (*service)(struct feed *feed);
	void (*checkpoint)(struct feed *feed); /* Optional. */
	/* Optional. An agent has connected or refused. The feed may backdate its start. */
	void (*on_arrival)(struct feed *feed, pid_t pid, const struct error *refusal,
			   int64_t *start_ns);
	/* Optional. It loses nothing if it is serviced only once a second, and when it wakes us. */
	bool (*can_sleep)(const struct feed *feed);
	void (*detach)(struct feed *feed);
	/* Optional. It has nothing more to do, and may be destroyed. */
	bool (*is_finished)(const struct feed *feed);
	void (*destroy)(struct feed *feed);
};

/* The first member of each kind of feed. */
struct feed {
	const struct feed_type *type;
	const struct process *running; /* What it is recording by itself; NULL if nothing. */
	bool ready; /* No collection can be missed from now on. */
	struct error *failure; /* For whoever added the feed to take. */
};

/* For the member can_sleep. */
bool feed_can_always_sleep(const struct feed *feed);
