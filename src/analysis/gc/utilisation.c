/*
 * A worst window can always be slid, without getting better, until it ends where a pause ends.
 * So it is enough to try that one window for each pause.
 */
#include "analysis/gc/utilisation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct window_state {
	size_t oldest; /* Of the spans that reach into it. */
	int64_t worst_ns;
};

static void forget_old_spans(struct utilisation *utilisation)
{
	size_t old = utilisation->windows[utilisation->window_count - 1].oldest;

	if (old < 64 || old < utilisation->spans.count / 2)
		return;
	utilisation->spans.count -= old;
	memmove(utilisation->spans.items, utilisation->spans.items + old,
		utilisation->spans.count * sizeof(struct paused_span));
	for (size_t w = 0; w < utilisation->window_count; w++)
		utilisation->windows[w].oldest -= old;
}

void utilisation_add(struct utilisation *utilisation, int64_t start_ns, int64_t end_ns)
{
	size_t count = utilisation->spans.count;
	int64_t last_end_ns = count ? utilisation->spans.items[count - 1].end_ns : 0;
	int64_t overlap_ns = last_end_ns - start_ns;

	/*
	 * A pause's length is exact and its time stamp rounded, so shift it instead of cutting it.
	 */
	if (overlap_ns > 0 && overlap_ns <= utilisation->stamp_error_ns) {
		start_ns += overlap_ns;
		end_ns = measure_min(end_ns, MEASURE_MAX) + overlap_ns;
	}
	utilisation->out_of_order |= start_ns < utilisation->last_start_ns;
	utilisation->unknown |= utilisation->out_of_order;
	if (utilisation->unknown)
		return;
	utilisation->last_start_ns = start_ns;
	start_ns = measure_max(start_ns, last_end_ns);
	if (end_ns <= start_ns)
		return;

	if (!utilisation->windows)
		utilisation->windows =
			must_calloc(utilisation->window_count, sizeof(*utilisation->windows));
	forget_old_spans(utilisation);
	*ARRAY_PUSH(utilisation->spans) =
		(struct paused_span){ start_ns, end_ns, utilisation->paused_ns };
	utilisation->paused_ns += end_ns - start_ns;

	const struct paused_span *spans = utilisation->spans.items;
	for (size_t w = 0; w < utilisation->window_count; w++) {
		int64_t from_ns = end_ns - utilisation->windows_ns[w];
		size_t first = utilisation->windows[w].oldest;

		while (spans[first].end_ns <= from_ns)
			first++;
		int64_t paused_ns = utilisation->paused_ns - spans[first].paused_before_ns -
				    measure_max(0, from_ns - spans[first].start_ns);
		utilisation->windows[w].oldest = first;
		utilisation->windows[w].worst_ns =
			measure_max(utilisation->windows[w].worst_ns, paused_ns);
	}
}

double utilisation_minimum(const struct utilisation *utilisation, size_t window, int64_t elapsed_ns)
{
	int64_t window_ns = utilisation->windows_ns[window];

	if (utilisation->unknown || elapsed_ns < window_ns)
		return NAN;
	if (!utilisation->windows)
		return 1;
	return (double)(window_ns - utilisation->windows[window].worst_ns) / (double)window_ns;
}

void utilisation_deinit(struct utilisation *utilisation)
{
	free(utilisation->spans.items);
	free(utilisation->windows);
}
