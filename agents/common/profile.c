#include "common/profile.h"

#include <string.h>
#include <unistd.h>

#include "common/session.h"
#include "model/counter_names.h"

#define LONGEST_NAME 400
#define LONGEST_FILE 1000
#define SURVIVORS_A_RECORD 512

static bool send_record(enum wire_type type, const void *payload, size_t size)
{
	struct ring *ring = session_ring();

	return ring && ring_push(ring, type, payload, (size + 7) & ~(size_t)7);
}

static char *append(char *out, const char *text, size_t longest)
{
	return (char *)mempcpy(out, text, strnlen(text, longest)) + 1;
}

struct wire_sample profile_sample_head(enum sample_type type, int64_t time_ns,
				       struct sample_weight weight)
{
	return (struct wire_sample){ .monotonic_ns = time_ns,
				     .weight_ns = weight.ns,
				     .thread = (uint32_t)gettid(),
				     .type = (uint8_t)type,
				     .skipped = weight.skipped,
				     .count = 1 };
}

bool profile_send_frame(uint32_t key, enum frame_type type, const char *name, const char *file)
{
	struct {
		struct wire_frame head;
		char text[LONGEST_NAME + LONGEST_FILE + 16];
	} record = { .head = { key, type } };
	const char *end = append(append(record.text, name, LONGEST_NAME), file ?: "", LONGEST_FILE);

	return send_record(WIRE_FRAME, &record, (size_t)(end - (char *)&record));
}

void profile_send_sample(const struct profile_sample *sample, size_t depth)
{
	send_record(WIRE_SAMPLE, sample, sizeof(sample->head) + depth * sizeof(struct wire_call));
}

void profile_send_bare_sample(enum sample_type type, struct sample_weight weight)
{
	struct wire_sample head = profile_sample_head(type, monotonic_ns(), weight);

	send_record(WIRE_SAMPLE, &head, sizeof(head));
}

void profile_send_allocation(const struct profile_allocation *allocation, size_t depth)
{
	send_record(WIRE_ALLOCATION, allocation,
		    offsetof(struct profile_allocation, sample.calls) +
			    depth * sizeof(struct wire_call));
}

void profile_send_bare_allocation(enum sample_type type, const struct wire_allocation *what)
{
	struct {
		struct wire_allocation what;
		struct wire_sample head;
	} record = { *what, profile_sample_head(type, monotonic_ns(), NO_WEIGHT) };

	send_record(WIRE_ALLOCATION, &record, sizeof(record));
}

void profile_send_survivors(const uint32_t *ids, size_t count, int64_t time_ns, bool outlived_major)
{
	struct {
		struct wire_survivors head;
		uint32_t ids[SURVIVORS_A_RECORD];
	} record = { .head = { time_ns, 0, (uint32_t)count, outlived_major } };

	do {
		size_t left = count - record.head.first;
		size_t size =
			(left < SURVIVORS_A_RECORD ? left : SURVIVORS_A_RECORD) * sizeof(*ids);

		memcpy(record.ids, ids + record.head.first, size);
		send_record(WIRE_SURVIVORS, &record, sizeof(record.head) + size);
	} while ((record.head.first += SURVIVORS_A_RECORD) < count);
}

void profile_send_note(enum note_severity severity, const char *code, const char *text)
{
	struct {
		struct wire_note head;
		char text[2 * LONGEST_NAME + 16];
	} record = { .head = { severity } };
	const char *end = append(append(record.text, code, LONGEST_NAME), text, LONGEST_NAME);

	send_record(WIRE_NOTE, &record, (size_t)(end - (char *)&record));
}

static void send_counter(struct wire_counter head, const char *name, const char *text)
{
	struct {
		struct wire_counter head;
		char text[2 * LONGEST_NAME + 16];
	} record = { .head = head };
	const char *end = append(append(record.text, name, LONGEST_NAME), text, LONGEST_NAME);

	send_record(WIRE_COUNTER, &record, (size_t)(end - (char *)&record));
}

void profile_send_counter(const char *name, int64_t value)
{
	send_counter((struct wire_counter){ monotonic_ns(), value }, name, "");
}

void profile_send_setting(const char *setting)
{
	send_counter((struct wire_counter){ UNMEASURED, UNMEASURED }, COUNTER_SETTING, setting);
}
