/*
 * Passes an event from a file to a sink only if the process, frame and stack that it refers to
 * have been sent. For frames and stacks that were lost to damage it sends placeholders, so that
 * ids stay in order. The samples on those stacks count as failed walks.
 */
#pragma once

#include "recording/read/window_reader.h"

/* Set `output` and `is_rolling`, and zero the rest. */
struct references {
	struct sink output;
	bool is_rolling; /* The recording has dropped its first batches. */
	struct window_reader window;
	ARRAY(struct process_ids) by_process;
	int64_t rows_lost; /* The most placeholders that may still be sent. */
};

/* False, and nothing is sent, if the event is inconsistent with those before it. */
bool references_pass(struct references *references, struct event event);
void references_deinit(struct references *references);
