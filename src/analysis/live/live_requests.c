#include "analysis/live/live_requests.h"

#include <stdlib.h>

#include "analysis/requests/requests.h"
#include "base/text.h"

#define MOST_PAUSES 4096

static void join_older_half(struct pause_list *list)
{
	size_t pairs = list->count / 4;

	for (size_t i = 0; i < pairs; i++) {
		struct listed_pause *joined = &list->items[i], *second = &list->items[2 * i + 1];

		*joined = list->items[2 * i];
		if (joined->thread != second->thread)
			joined->thread = UNMEASURED;
		for (size_t kind = 0; kind < GC_KIND_COUNT; kind++)
			measure_add(&joined->ns[kind], second->ns[kind]);
	}
	memmove(list->items + pairs, list->items + 2 * pairs,
		(list->count - 2 * pairs) * sizeof(*list->items));
	list->count -= pairs;
}

static void list_pause(struct pause_list *list, const struct pause *pause)
{
	if (list->count == MOST_PAUSES)
		join_older_half(list);

	struct listed_pause *entry = ARRAY_PUSH(*list);
	entry->start_ns = pause->start_ns;
	entry->thread = pause->thread;
	entry->ns[pause->kind] = pause->paused.wall_ns;
}

void recent_pauses_add(struct recent_pauses *pauses, const struct pause *pause)
{
	if (!measured(pause->start_ns) || !measured(pause->paused.wall_ns))
		return;
	list_pause(&pauses->all, pause);
	list_pause(&pauses->unclaimed, pause);
}

void recent_pauses_deinit(struct recent_pauses *pauses)
{
	free(pauses->all.items);
	free(pauses->unclaimed.items);
}

static struct live_request_name *find_name(struct dictionary *names, const char *name)
{
	struct live_request_name *entry = dictionary_find(names, name, strlen(name));

	if (!entry && names->values.count >= LIVE_MOST_REQUEST_NAMES) {
		name = OTHER_REQUESTS;
		entry = dictionary_find(names, name, strlen(name));
	}
	if (!entry) {
		entry = dictionary_add(names, name, strlen(name), sizeof(*entry));
		entry->name = must_strdup(name);
	}
	return entry;
}

static void add_to_name(struct live_request_name *entry, const struct pause_list *list,
			const struct request *request)
{
	entry->count++;
	measure_add(&entry->total_ns, request->wall_ns);
	for (size_t i = list->count; i-- > 0 && list->items[i].start_ns >= request->start_ns;) {
		for (size_t kind = 0; kind < GC_KIND_COUNT; kind++) {
			measure_add(&entry->suffered_ns, list->items[i].ns[kind]);
			if (list->items[i].thread == request->thread)
				measure_add(&entry->triggered_ns, list->items[i].ns[kind]);
		}
	}
}

void live_requests_add(struct live_requests *totals, struct recent_pauses *pauses,
		       const struct request *request)
{
	/* Names that print alike must share a series, since Prometheus refuses a repeated one. */
	CLEANUP_FREE char *name = text_printable(request->name);
	struct pause_list *unclaimed = &pauses->unclaimed;

	totals->count++;
	measure_add(&totals->total_ns, request->wall_ns);
	add_to_name(find_name(&totals->names, name), &pauses->all, request);
	while (unclaimed->count &&
	       unclaimed->items[unclaimed->count - 1].start_ns >= request->start_ns) {
		unclaimed->count--;
		for (size_t kind = 0; kind < GC_KIND_COUNT; kind++)
			measure_add(&totals->paused_ns[kind],
				    unclaimed->items[unclaimed->count].ns[kind]);
	}
}

void live_requests_deinit(struct live_requests *totals)
{
	ARRAY_FOR_EACH(value, totals->names.values)
		free(((struct live_request_name *)*value)->name);
	dictionary_deinit(&totals->names);
}
