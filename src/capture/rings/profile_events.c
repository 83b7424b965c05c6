#include "capture/rings/profile_events.h"

#include <stdlib.h>

#include "wire/hash.h"

/* A cache, so that memory stays bounded: a stack that was pushed out just gets a new id. */
#define KNOWN_SETS 16384
#define KNOWN_WAYS 4
#define MOST_NOTES 32

struct known_stack {
	uint32_t caller, frame, line, id;
};

static bool take_text(struct cursor *in, const char **text)
{
	const uint8_t *end = memchr(in->at, '\0', in->left);

	*text = (const char *)in->at;
	return end && cursor_skip(in, (size_t)(end - in->at) + 1);
}

static bool add_frame(struct profile_events *events, struct cursor payload)
{
	struct frame frame = { .process = events->process };
	struct wire_frame head;

	if (!cursor_copy(&payload, sizeof(head), &head) || head.key >= WIRE_MOST_FRAME_KEYS ||
	    head.type >= FRAME_TYPE_COUNT || !take_text(&payload, &frame.name) ||
	    !take_text(&payload, &frame.file) || events->frame_count == UINT32_MAX)
		return false;
	frame.id = *ARRAY_AT(events->frame_ids, head.key) = (uint32_t)++events->frame_count;
	frame.type = head.type;
	frame.file = *frame.file ? frame.file : NULL;
	sink_send(events->sink, EVENT_FRAME, &frame);
	return true;
}

static uint32_t stack_id(struct profile_events *events, struct known_stack wanted)
{
	uint64_t hash = hash_word(
		hash_word(HASH_SEED, (uint64_t)wanted.caller << 32 | wanted.frame), wanted.line);
	size_t way = 0;

	if (!events->known)
		events->known = must_calloc((size_t)KNOWN_SETS * KNOWN_WAYS, sizeof(wanted));
	struct known_stack *set = &events->known[hash % KNOWN_SETS * KNOWN_WAYS];
	for (; way < KNOWN_WAYS && !wanted.id; way++)
		if (set[way].caller == wanted.caller && set[way].frame == wanted.frame &&
		    set[way].line == wanted.line)
			wanted.id = set[way].id;
	if (!wanted.id) {
		wanted.id = (uint32_t)++events->stack_count;
		sink_send(events->sink, EVENT_STACK,
			  &(struct stack){ events->process, wanted.id, wanted.caller, wanted.frame,
					   wanted.line ? (int64_t)wanted.line : UNMEASURED });
	}
	/* The most recently used comes first. */
	memmove(set + 1, set, (way - 1) * sizeof(wanted));
	*set = wanted;
	return wanted.id;
}

uint32_t profile_events_new_frame(struct profile_events *events, enum frame_type type,
				  const char *name, const char *file)
{
	struct frame frame = { events->process, ++events->frame_count, type, name, file };

	sink_send(events->sink, EVENT_FRAME, &frame);
	return (uint32_t)frame.id;
}

uint32_t profile_events_stack(struct profile_events *events, uint32_t caller, uint32_t frame,
			      uint32_t line)
{
	return stack_id(events, (struct known_stack){ caller, frame, line, 0 });
}

static bool read_sample(struct profile_events *events, struct cursor payload, struct sample *sample)
{
	struct wire_call calls[WIRE_MOST_DEPTH];
	struct wire_sample head;
	uint32_t stack = 0;

	if (!cursor_copy(&payload, sizeof(head), &head) || payload.left > sizeof(calls) ||
	    head.type >= SAMPLE_TYPE_COUNT || !measured(measure_checked(head.weight_ns)) ||
	    events->stack_count > UINT32_MAX - WIRE_MOST_DEPTH)
		return false;

	size_t depth = payload.left / sizeof(*calls);
	cursor_copy(&payload, depth * sizeof(*calls), calls);
	while (depth--) {
		uint32_t key = calls[depth].key;

		if (key >= events->frame_ids.count || !events->frame_ids.items[key])
			return false;
		stack = stack_id(events, (struct known_stack){ stack, events->frame_ids.items[key],
							       calls[depth].line, 0 });
	}
	*sample = (struct sample){
		.process = events->process,
		.thread = head.thread,
		.start_ns = measure_checked(measure_checked(head.monotonic_ns) - events->zero_ns),
		.type = head.type,
		.stack = stack,
		.count = (int64_t)head.count * (1 + head.skipped),
		.skipped = (int64_t)head.count * head.skipped,
		.weight_type = head.type == SAMPLE_PAUSE ? WEIGHT_TYPE_GC : WEIGHT_TYPE_CPU,
		.weight = head.weight_ns
	};
	return true;
}

static bool add_sample(struct profile_events *events, struct cursor payload)
{
	struct sample sample;

	if (!read_sample(events, payload, &sample))
		return false;
	sink_send(events->sink, EVENT_SAMPLE, &sample);
	return true;
}

static void send_weight(struct sink sink, struct sample sample, enum weight_type type,
			int64_t weight)
{
	sample.weight_type = type;
	sample.weight = weight;
	if (weight)
		sink_send(sink, EVENT_SAMPLE, &sample);
}

static bool add_allocation(struct profile_events *events, struct cursor payload)
{
	struct live_samples *live = attribution_live_samples(events->attribution, events->process);
	struct wire_allocation what;
	struct sample sample;

	if (!cursor_copy(&payload, sizeof(what), &what) ||
	    !measured(measure_checked(what.objects)) || !measured(measure_checked(what.bytes)) ||
	    !memchr(what.label, '\0', sizeof(what.label)) ||
	    !read_sample(events, payload, &sample) || sample.type == SAMPLE_PAUSE)
		return false;
	sample.label = *what.label ? what.label : NULL;
	send_weight(events->sink, sample, WEIGHT_TYPE_OBJECTS, what.objects);
	send_weight(events->sink, sample, WEIGHT_TYPE_BYTES, what.bytes);
	for (size_t i = 0; live && i < WIRE_BLOCKS_A_SAMPLE && what.blocks[i].id; i++)
		live_samples_add(live, what.blocks[i], &sample);
	return true;
}

static bool add_survivors(struct profile_events *events, struct cursor payload)
{
	struct live_samples *live = attribution_live_samples(events->attribution, events->process);

	return !live || live_samples_add_survivors(live, payload, events->zero_ns);
}

static bool add_note(struct profile_events *events, struct cursor payload)
{
	struct note note = { .process = events->process, .count = 1 };
	struct wire_note head;

	if (!cursor_copy(&payload, sizeof(head), &head) || head.severity >= NOTE_SEVERITY_COUNT ||
	    !take_text(&payload, &note.code) || !take_text(&payload, &note.text))
		return false;
	note.severity = (enum note_severity)head.severity;
	if (events->note_count++ < MOST_NOTES)
		sink_send(events->sink, EVENT_NOTE, &note);
	return true;
}

static bool add_counter(const struct profile_events *events, struct cursor payload)
{
	struct counter counter = { .process = events->process };
	struct wire_counter head;

	if (!cursor_copy(&payload, sizeof(head), &head) || !take_text(&payload, &counter.name) ||
	    !take_text(&payload, &counter.text))
		return false;
	counter.text = *counter.text ? counter.text : NULL;
	counter.time_ns = measure_checked(measure_checked(head.monotonic_ns) - events->zero_ns);
	counter.value = measure_checked(head.value);
	sink_send(events->sink, EVENT_COUNTER, &counter);
	return true;
}

bool profile_events_add(struct profile_events *events, enum wire_type type, struct cursor payload)
{
	if (type == WIRE_FRAME)
		return add_frame(events, payload);
	if (type == WIRE_SAMPLE)
		return add_sample(events, payload);
	if (type == WIRE_COUNTER)
		return add_counter(events, payload);
	if (type == WIRE_ALLOCATION)
		return add_allocation(events, payload);
	if (type == WIRE_SURVIVORS)
		return add_survivors(events, payload);
	return type == WIRE_NOTE && add_note(events, payload);
}

void profile_events_release_stacks(struct profile_events *events, struct id_visitor in_use)
{
	if (events->known)
		memset(events->known, 0, sizeof(*events->known) * KNOWN_SETS * KNOWN_WAYS);
	ARRAY_FOR_EACH(id, events->frame_ids)
		in_use.frame(in_use.self, events->process, *id);
}

void profile_events_deinit(struct profile_events *events)
{
	free(events->frame_ids.items);
	free(events->known);
}
