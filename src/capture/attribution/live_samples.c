#include "capture/attribution/live_samples.h"

#include <stdlib.h>

#define SNAPSHOT_INTERVAL_NS (5 * NS_PER_S)
#define MOST_LABELS 16384

struct live_sample {
	int64_t time_ns;
	uint32_t id, kilobytes, stack;
	enum sample_type type;
	const char *label; /* In `labels`. */
};

static const char *keep_label(struct live_samples *live, const char *label)
{
	size_t size = label ? strlen(label) + 1 : 0;
	char *kept = label ? dictionary_find(&live->labels, label, size) : NULL;

	if (kept || !label || live->labels.values.count >= MOST_LABELS)
		return kept;
	return memcpy(dictionary_add(&live->labels, label, size, size), label, size);
}

void live_samples_add(struct live_samples *live, struct wire_block block,
		      const struct sample *origin)
{
	*ARRAY_AT(live->by_place, block.id % WIRE_MOST_BLOCKS) =
		(struct live_sample){ origin->start_ns, block.id,
				      block.kilobytes,  (uint32_t)origin->stack,
				      origin->type,     keep_label(live, origin->label) };
}

static void take_snapshot(struct live_samples *live, int64_t allocated_before_ns)
{
	live->latest.count = 0;
	ARRAY_FOR_EACH(sample, live->listed)
		if (sample->time_ns < allocated_before_ns)
			*ARRAY_PUSH(live->latest) = *sample;
	live->latest_ns = live->listed_ns;
	live->latest_is_unsent = true;
}

static void match_list_with_major(struct live_samples *live)
{
	if (!live->major_awaits_list || !live->listed_ns || live->listed_ns < live->major.end_ns)
		return;
	live->major_awaits_list = false;
	take_snapshot(live, live->major.start_ns);
}

void live_samples_add_major(struct live_samples *live, struct time_range major)
{
	live->major = major;
	live->major_awaits_list = measured(major.start_ns) && measured(major.end_ns);
	match_list_with_major(live);
}

static void finish_list(struct live_samples *live, int64_t time_ns, bool outlived_major)
{
	live->arrived = live->listed.count = 0;
	ARRAY_FOR_EACH(sample, live->arriving)
		*ARRAY_PUSH(live->listed) = *sample;
	live->listed_ns = time_ns;
	if (outlived_major) {
		take_snapshot(live, INT64_MAX);
		live->listed_ns = 0;
	}
	match_list_with_major(live);
}

bool live_samples_add_survivors(struct live_samples *live, struct cursor payload, int64_t zero_ns)
{
	struct wire_survivors head;
	uint32_t id;

	if (!cursor_copy(&payload, sizeof(head), &head) || head.total > WIRE_MOST_BLOCKS ||
	    !measured(measure_checked(head.monotonic_ns)))
		return false;
	if (!head.first)
		live->arrived = live->arriving.count = 0;
	/* A part was dropped. */
	if (head.first != live->arrived)
		return true;
	for (; live->arrived < head.total && cursor_copy(&payload, sizeof(id), &id);
	     live->arrived++) {
		size_t place = id % WIRE_MOST_BLOCKS;

		if (id && place < live->by_place.count && live->by_place.items[place].id == id)
			*ARRAY_PUSH(live->arriving) = live->by_place.items[place];
	}
	if (live->arrived == head.total)
		finish_list(live, measure_max(0, head.monotonic_ns - zero_ns), head.outlived_major);
	return true;
}

static int compare_origins(const void *a, const void *b)
{
	const struct live_sample *left = a, *right = b;

	if (left->stack != right->stack)
		return left->stack < right->stack ? -1 : 1;
	if (left->type != right->type)
		return left->type < right->type ? -1 : 1;
	return strcmp(left->label ?: "", right->label ?: "");
}

void live_samples_send(struct live_samples *live, struct sink sink, int64_t process, int64_t now_ns)
{
	struct live_sample *samples = live->latest.items;
	struct sample row = { .process = process,
			      .thread = UNMEASURED,
			      .start_ns = live->latest_ns,
			      .weight_type = WEIGHT_TYPE_RETAINED };

	if (!live->latest_is_unsent ||
	    (measured(now_ns) && live->sent_ns && now_ns - live->sent_ns < SNAPSHOT_INTERVAL_NS))
		return;
	live->latest_is_unsent = false;
	live->sent_ns = now_ns;
	if (!live->latest.count) {
		sink_send(sink, EVENT_SAMPLE, &row);
		return;
	}
	qsort(samples, live->latest.count, sizeof(*samples), compare_origins);
	for (size_t i = 0; i < live->latest.count; i++) {
		row.count++;
		row.weight += (int64_t)samples[i].kilobytes << 10;
		if (i + 1 < live->latest.count && !compare_origins(&samples[i], &samples[i + 1]))
			continue;
		row.type = samples[i].type;
		row.stack = samples[i].stack;
		row.label = samples[i].label;
		sink_send(sink, EVENT_SAMPLE, &row);
		row.count = row.weight = 0;
	}
}

void live_samples_visit_stacks(const struct live_samples *live, int64_t process,
			       struct id_visitor in_use)
{
	ARRAY_FOR_EACH(sample, live->by_place)
		in_use.stack(in_use.self, process, sample->stack);
	ARRAY_FOR_EACH(sample, live->arriving)
		in_use.stack(in_use.self, process, sample->stack);
	ARRAY_FOR_EACH(sample, live->listed)
		in_use.stack(in_use.self, process, sample->stack);
	ARRAY_FOR_EACH(sample, live->latest)
		in_use.stack(in_use.self, process, sample->stack);
}

void live_samples_deinit(struct live_samples *live)
{
	free(live->by_place.items);
	free(live->arriving.items);
	free(live->listed.items);
	free(live->latest.items);
	dictionary_deinit(&live->labels);
}
