/*
 * Remembers where each sampled block was allocated. When the agent tells which blocks survived a
 * major collection, they make a snapshot of WEIGHT_TYPE_RETAINED. An agent that knows nothing of
 * collections lists what is live every so often: then the first list after a major counts, without
 * what was allocated since that began.
 */
#pragma once

#include "base/cursor.h"
#include "base/dictionary.h"
#include "model/sink.h"
#include "wire/records.h"

/* Starts zeroed. */
struct live_samples {
	ARRAY(struct live_sample) by_place;
	ARRAY(struct live_sample) arriving, listed, latest; /* The last is the snapshot. */
	struct dictionary labels;
	size_t arrived; /* Ids of the list that is arriving, with unknown ones. */
	int64_t listed_ns, latest_ns, sent_ns;
	struct time_range major;
	bool major_awaits_list, latest_is_unsent;
};

/* `origin` gives the time, type, stack and label. */
void live_samples_add(struct live_samples *live, struct wire_block block,
		      const struct sample *origin);
/* Takes a WIRE_SURVIVORS record. Returns false if it is malformed. */
bool live_samples_add_survivors(struct live_samples *live, struct cursor payload, int64_t zero_ns);

void live_samples_add_major(struct live_samples *live, struct time_range major);

/*
 * Sends the latest snapshot, if it has not been sent. Unless `now_ns` is UNMEASURED, it waits until
 * the last one is some seconds old: they are large, and a program may have many majors.
 */
void live_samples_send(struct live_samples *live, struct sink sink, int64_t process,
		       int64_t now_ns);
void live_samples_visit_stacks(const struct live_samples *live, int64_t process,
			       struct id_visitor in_use);
void live_samples_deinit(struct live_samples *live);
