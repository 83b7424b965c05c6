#include "analysis/live/live_requests.h"

#define MOST_UNCLAIMED 4096

static void join_older_half(struct unclaimed_pauses *pauses)
{
	size_t pairs = pauses->count / 4;

	for (size_t i = 0; i < pairs; i++) {
		pauses->items[i] = pauses->items[2 * i];
		for (size_t kind = 0; kind < GC_KIND_COUNT; kind++)
			measure_add(&pauses->items[i].ns[kind], pauses->items[2 * i + 1].ns[kind]);
	}
	memmove(pauses->items + pairs, pauses->items + 2 * pairs,
		(pauses->count - 2 * pairs) * sizeof(*pauses->items));
	pauses->count -= pairs;
}

void unclaimed_pauses_add(struct unclaimed_pauses *pauses, const struct pause *pause)
{
	if (!measured(pause->start_ns) || !measured(pause->paused.wall_ns))
		return;
	if (pauses->count == MOST_UNCLAIMED)
		join_older_half(pauses);

	struct unclaimed_pause *entry = ARRAY_PUSH(*pauses);
	entry->start_ns = pause->start_ns;
	entry->ns[pause->kind] = pause->paused.wall_ns;
}

void live_requests_add(struct live_requests *totals, struct unclaimed_pauses *pauses,
		       const struct request *request)
{
	totals->count++;
	measure_add(&totals->total_ns, request->wall_ns);
	while (pauses->count && pauses->items[pauses->count - 1].start_ns >= request->start_ns) {
		pauses->count--;
		for (size_t kind = 0; kind < GC_KIND_COUNT; kind++)
			measure_add(&totals->paused_ns[kind],
				    pauses->items[pauses->count].ns[kind]);
	}
}
