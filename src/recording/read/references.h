/*
 * Stands between a file and a sink, and lets an event through only if all that it refers to has
 * come before. Where damage took frames or stacks, it sends placeholders for them, so that ids
 * stay in order, and the samples on those stacks count as failed walks.
 */
#pragma once

#include "recording/read/window_reader.h"

/* Set `output` and `is_rolling`, and zero the rest. */
struct references {
	struct sink output;
	bool is_rolling; /* The recording has dropped its first batches. */
	struct window_reader window;
	ARRAY(struct process_ids) by_process;
	int64_t rows_lost; /* So many placeholders may still be needed. */
};

/* False, and nothing is sent, if the event cannot be right. */
bool references_pass(struct references *references, struct event event);
void references_deinit(struct references *references);
