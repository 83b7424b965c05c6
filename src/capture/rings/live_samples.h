/*
 * Remembers where each sampled block was allocated. When the agent tells which blocks survived a
 * major collection, they make a snapshot of WEIGHT_TYPE_RETAINED.
 */
#pragma once

#include "base/cursor.h"
#include "base/dictionary.h"
#include "model/sink.h"
#include "wire/records.h"

/* Starts zeroed. */
struct live_samples {
	ARRAY(struct live_sample) by_place;
	ARRAY(struct live_sample) arriving, latest; /* Snapshots. */
	struct dictionary labels;
	size_t arrived; /* Ids of the snapshot that is arriving, with unknown ones. */
	int64_t latest_ns, sent_ns;
	bool latest_is_unsent;
};

/* `origin` gives the type, stack and label. */
void live_samples_add(struct live_samples *live, struct wire_block block,
		      const struct sample *origin);
/* Takes a WIRE_SURVIVORS record. Returns false if it is malformed. */
bool live_samples_add_survivors(struct live_samples *live, struct cursor payload, int64_t zero_ns);

/*
 * Sends the latest snapshot, if it has not been sent. Unless `now_ns` is UNMEASURED, it waits until
 * the last one is some seconds old: they are large, and a program may have many majors.
 */
void live_samples_send(struct live_samples *live, struct sink sink, int64_t process,
		       int64_t now_ns);
void live_samples_deinit(struct live_samples *live);
