/*
 * Minimum mutator utilisation: of all windows of a given length, the smallest share of one that
 * was left to the program. It is exact, and holds only the pauses of the longest window.
 */
#pragma once

#include "base/memory.h"
#include "model/measure.h"
#include "wire/clock.h"

#define UTILISATION_MOST_WINDOWS 24
/* Logs round time stamps to the millisecond, so consecutive pauses can seem to overlap. */
#define STAMP_ERROR_NS (2 * NS_PER_MS)

struct paused_span {
	int64_t start_ns, end_ns;
	int64_t paused_before_ns;
};

struct utilisation {
	const int64_t *windows_ns; /* Ascending. */
	size_t window_count;
	int64_t stamp_error_ns; /* An overlap of up to this much comes from rounded time stamps. */
	ARRAY(struct paused_span) spans;
	struct window_state *windows; /* NULL until the first pause. */
	int64_t paused_ns; /* Overlapping pauses count once. */
	int64_t last_start_ns;
	bool out_of_order;
	bool unknown; /* A pause had no time, or came out of order. */
};

void utilisation_add(struct utilisation *utilisation, int64_t start_ns, int64_t end_ns);

/* From 0 to 1; NAN if it is unknown, or the run is shorter than the window. */
double utilisation_minimum(const struct utilisation *utilisation, size_t window,
			   int64_t elapsed_ns);

void utilisation_deinit(struct utilisation *utilisation);
