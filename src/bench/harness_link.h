/* Our end of harness/harness.rb: two named pipes, which pass through any wrapper script. */
#pragma once

#include <stdint.h>

#include "base/error.h"

enum harness_message_type {
	HARNESS_READY = 1, /* pid, whether it is CRuby; the text is its description. */
	HARNESS_ITERATION = 2, /* start_ns, end_ns, cpu_ns, objects, bytes. */
	HARNESS_POOL = 3, /* slot_bytes, slots, live_slots. */
	HARNESS_SET_UP = 4, /* wall_ns, cpu_ns. */
	/* rss_bytes, whether children ran, whether other Ractors' objects were not counted. */
	HARNESS_FINISHED = 5,
	HARNESS_JIT_STATS = 6, /* The text is the next piece of a JSON object. */
};

struct harness_message {
	int64_t type, values[7];
	char text[192];
};

struct harness_link {
	char *folder;
	int orders, reports;
};

/* Puts the harness on the load path in the environment. Call deinit whatever the result. */
[[nodiscard]] struct error *harness_link_init(struct harness_link *link,
					      struct strings *environment);
void harness_link_deinit(struct harness_link *link);

/* Has the harness count the bytes that CRuby takes from malloc. */
[[nodiscard]] struct error *harness_link_count_bytes(struct strings *environment);

/* Asks for one more iteration, or for the end. */
void harness_link_order(const struct harness_link *link, bool iterate);

/* Never blocks. */
bool harness_link_receive(const struct harness_link *link, struct harness_message *message);
