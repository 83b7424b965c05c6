/*
 * The input is a script for a target: each step pushes a record or scribbles on the ring. Most
 * records are well formed, since neither the checksum nor the decoders let random bytes far in.
 */
#include "capture/native/native_events.h"
#include "capture/rings/profile_events.h"
#include "capture/ruby/heaps.h"
#include "fuzz.h"
#include "wire/ring_reader.h"

#define NOW_NS (INT64_C(1) << 50)
#define FEW_KEYS 4
#define MOST_BYTES 4096 /* The seeds are long, and short scripts find more in the same time. */

struct script {
	struct cursor in;
	struct ring *ring;
	struct wire_gc_event state;
};

/* Zero once the input has run out. */
static uint64_t take(struct script *script, size_t size)
{
	uint64_t value = 0;

	cursor_big_endian(&script->in, size, &value);
	return value;
}

static void scribble(struct script *script)
{
	struct ring *ring = script->ring;
	_Atomic uint64_t *places[] = { &ring->head, &ring->tail, &ring->dropped,
				       &ring->words[(ring->head - take(script, 1)) % RING_WORDS] };
	_Atomic uint64_t *place = places[take(script, 1) % ARRAY_SIZE(places)];

	*place ^= take(script, 8);
}

static void push_any_bytes(struct script *script)
{
	uint16_t type = (uint16_t)(take(script, 1) % (WIRE_NATIVE_LOST + 2));
	size_t size = take(script, 1) * sizeof(uint64_t);
	const uint8_t *payload = script->in.at;

	if (cursor_skip(&script->in, size))
		ring_push(script->ring, type, payload, size);
}

static void push_gc_event(struct script *script)
{
	uint16_t type = (uint16_t)(WIRE_GC_ENTER + take(script, 1) % 5);
	struct wire_gc_event *state = &script->state;
	struct {
		struct wire_gc_event event;
		struct wire_heap heap;
	} record = { 0 };

	state->monotonic_ns += (int64_t)take(script, 3);
	state->thread_cpu_ns += (int64_t)take(script, 2);
	state->losses += take(script, 1) == UINT8_MAX;
	if (type == WIRE_GC_ENTER)
		state->ractor = state->heap = (uint32_t)take(script, 1) % FEW_KEYS;
	state->gc_count += type == WIRE_GC_START;
	state->major_count += take(script, 1) % 2;
	state->phase = (uint8_t)(take(script, 1) % (WIRE_PHASE_SWEEP + 1));
	state->cause = (uint8_t)take(script, 1);
	state->major_cause = (uint8_t)take(script, 1);
	record.event = *state;
	if (type >= WIRE_GC_START)
		cursor_copy(&script->in, sizeof(record.heap), &record.heap);
	ring_push(script->ring, type, &record,
		  type >= WIRE_GC_START ? sizeof(record) : sizeof(record.event));
}

static void push_frame(struct script *script)
{
	struct {
		struct wire_frame frame;
		char name[8], file[8];
	} record = { .frame.key = (uint32_t)take(script, 1) % FEW_KEYS };

	record.frame.type = take(script, 1) % 2;
	cursor_copy(&script->in, sizeof(record.name) - 1, record.name);
	cursor_copy(&script->in, sizeof(record.file) - 1, record.file);
	ring_push(script->ring, WIRE_FRAME, &record, sizeof(record));
}

static void push_sample(struct script *script)
{
	struct {
		struct wire_sample sample;
		struct wire_call calls[FEW_KEYS];
	} record = { .sample.monotonic_ns = script->state.monotonic_ns };

	record.sample.weight_ns = (int64_t)take(script, 4);
	record.sample.type = (uint8_t)(take(script, 1) % SAMPLE_TYPE_COUNT);
	record.sample.count = (uint16_t)(take(script, 1) % (FEW_KEYS + 1));
	for (size_t i = 0; i < record.sample.count; i++) {
		record.calls[i].key = (uint32_t)take(script, 1) % FEW_KEYS;
		record.calls[i].line = (uint32_t)take(script, 1);
	}
	ring_push(script->ring, WIRE_SAMPLE, &record,
		  sizeof(record.sample) + record.sample.count * sizeof(*record.calls));
}

static void push_allocation(struct script *script)
{
	struct {
		struct wire_allocation what;
		struct wire_sample sample;
		struct wire_call call;
	} record = { .sample = { .monotonic_ns = script->state.monotonic_ns, .count = 1 } };

	record.what.objects = (int64_t)take(script, 2);
	record.what.bytes = (int64_t)take(script, 8);
	record.what.label[0] = (char)take(script, 1);
	record.what.blocks[0].id = (uint32_t)take(script, 1) % FEW_KEYS;
	record.what.blocks[0].kilobytes = (uint32_t)take(script, 4);
	record.call.key = (uint32_t)take(script, 1) % FEW_KEYS;
	record.call.line = (uint32_t)take(script, 1);
	ring_push(script->ring, WIRE_ALLOCATION, &record, sizeof(record));
}

static void push_survivors(struct script *script)
{
	struct {
		struct wire_survivors head;
		uint32_t ids[2];
	} record = { .head.monotonic_ns = script->state.monotonic_ns };

	record.head.first = (uint32_t)take(script, 1) % 3;
	record.head.total = (uint32_t)take(script, 1) % 5;
	record.head.outlived_major = take(script, 1) % 2;
	for (size_t i = 0; i < ARRAY_SIZE(record.ids); i++)
		record.ids[i] = (uint32_t)take(script, 1) % FEW_KEYS;
	ring_push(script->ring, WIRE_SURVIVORS, &record, sizeof(record));
}

static void (*const steps[])(struct script *) = {
	push_gc_event, push_gc_event,  push_gc_event, push_frame,      push_sample,
	push_sample,   push_any_bytes, scribble,      push_allocation, push_survivors,
};

/* Unlike the recorder, this goes on after a malformed record, so that one input tries many. */
static void drain(struct ring_reader *reader, bool writers_gone, struct ruby_heaps *events,
		  struct profile_events *profile, struct native_events *native)
{
	static struct ring_record record;

	while (ring_read(reader, writers_gone, &record) == RING_RECORD) {
		struct cursor payload = { (const uint8_t *)record.payload, record.size };

		if (record.type >= WIRE_NATIVE_START && record.type <= WIRE_NATIVE_LOST)
			native_events_add(native, record.type, payload);
		else if (record.type > WIRE_GC_END_SWEEP && record.type != WIRE_RACTOR)
			profile_events_add(profile, record.type, payload);
		else if (record.type != WIRE_TITLE)
			ruby_heaps_add(events, record.type, payload, NOW_NS);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct ring ring;
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	struct attribution *attribution = attribution_create(summary_sink(summary));
	struct sink sink = attribution_sink(attribution);
	struct process process = { .id = 1,
				   .runtime = "ruby",
				   .origin = "agent",
				   .end_ns = NOW_NS,
				   .capabilities = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS |
						   SEES_PHASES | SEES_CPU | HAS_RACTORS |
						   HAS_LOCAL_HEAPS };
	struct script script = { .in = { data, size < MOST_BYTES ? size : MOST_BYTES },
				 .ring = &ring };
	struct ring_reader reader = { .ring = &ring };
	struct profile_events profile = { .sink = sink,
					  .process = process.id,
					  .attribution = attribution };
	struct native_events *native = native_events_create(&profile, 0);
	struct ruby_heaps events;

	memset(&ring, 0, sizeof(ring));
	/* Near the end, so that records wrap around. */
	ring.head = ring.tail = reader.tail = RING_WORDS - take(&script, 1);
	sink_send(sink, EVENT_PROCESS, &process);
	ruby_heaps_init(&events, native_events_sink(native), &process,
			&(struct wire_hello){ .heap_page_bytes = 65536 });
	while (script.in.left) {
		uint64_t choice = take(&script, 1);

		steps[choice % ARRAY_SIZE(steps)](&script);
		if (choice > INT8_MAX)
			drain(&reader, false, &events, &profile, native);
	}
	ruby_heaps_checkpoint(&events);
	drain(&reader, true, &events, &profile, native);
	ruby_heaps_finish(&events);
	ruby_heaps_deinit(&events);
	native_events_finish(native);
	native_events_destroy(native);
	profile_events_deinit(&profile);
	attribution_finish(attribution);
	attribution_destroy(attribution);
	fuzz_report(summary);
	return 0;
}
