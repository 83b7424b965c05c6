/* Something besides a ring that a collector looks after: an attach, probes, a growing log. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "model/model.h"

struct source;

/* Those marked so may be NULL. */
struct source_type {
	void (*service)(struct source *source);
	void (*checkpoint)(struct source *source); /* Optional. */
	/* Optional. An agent has said hello, or has refused. It may move the start. */
	void (*on_arrival)(struct source *source, pid_t pid, const struct error *refusal,
			   int64_t *start_ns);
	void (*detach)(struct source *source);
	/* Optional. It has nothing more to do, and may be destroyed. */
	bool (*is_finished)(const struct source *source);
	void (*destroy)(struct source *source);
};

/* The first member of each kind of source. */
struct source {
	const struct source_type *type;
	const struct process *running; /* What it is recording by itself; NULL if nothing. */
	bool ready; /* No collection can be missed from now on. */
	struct error *failure; /* For whoever added the source to take. */
};
