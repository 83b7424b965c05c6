#include "logs/ghc/eventlog_stream.h"

#include "model/measure.h"

#define END_OF_EVENTS 0xffff
#define VARIABLE_SIZE 0xffff

struct stream {
	struct byte_reader input;
	struct error *err;
	struct cursor unread;
	struct {
		bool declared;
		uint16_t size;
	} types[UINT16_MAX + 1];
	uint8_t buffer[2 * (UINT16_MAX + 1)]; /* Any one payload fits. */
};

/* The next bytes, which hold until the next call. False at the end, and after an error. */
static bool take(struct stream *in, size_t size, struct cursor *bytes)
{
	if (in->unread.left < size && !in->err) {
		size_t kept = in->unread.left, got = 0;

		memmove(in->buffer, in->unread.at, kept);
		in->err = byte_reader_read(in->input, in->buffer + kept, sizeof(in->buffer) - kept,
					   &got);
		in->unread = (struct cursor){ in->buffer, in->err ? 0 : kept + got };
	}
	*bytes = (struct cursor){ in->unread.at, size };
	return cursor_skip(&in->unread, size);
}

static bool take_number(struct stream *in, size_t size, uint64_t *value)
{
	struct cursor bytes;

	return take(in, size, &bytes) && cursor_big_endian(&bytes, size, value);
}

static bool take_marker(struct stream *in, const char *marker, size_t size)
{
	struct cursor bytes;

	return take(in, size, &bytes) && memcmp(bytes.at, marker, size) == 0;
}

static bool skip_counted_bytes(struct stream *in)
{
	struct cursor bytes;
	uint64_t size;

	return take_number(in, 4, &size) && take(in, size, &bytes);
}

static bool read_header(struct stream *in)
{
	struct cursor marker;
	uint64_t type, size;

	if (!take_marker(in, EVENTLOG_MAGIC "hetb", 8))
		return false;
	while (take(in, 4, &marker)) {
		if (memcmp(marker.at, "hete", 4) == 0)
			return take_marker(in, "hdredatb", 8);
		if (memcmp(marker.at, "etb", 4) != 0 || !take_number(in, 2, &type) ||
		    !take_number(in, 2, &size))
			return false;
		in->types[type].declared = true;
		in->types[type].size = (uint16_t)size;
		if (!skip_counted_bytes(in)) /* The description. */
			return false;
		if (!skip_counted_bytes(in) || !take_marker(in, "ete", 4)) /* Extensions. */
			return false;
	}
	return false;
}

static enum eventlog_ending read_events(struct stream *in, eventlog_handler *handle, void *context)
{
	struct eventlog_event event;

	while (take_number(in, 2, &event.type)) {
		uint64_t time, size = in->types[event.type].size;

		if (event.type == END_OF_EVENTS)
			return EVENTLOG_WHOLE;
		if (!in->types[event.type].declared)
			return EVENTLOG_DAMAGED;
		if (!take_number(in, 8, &time) ||
		    (size == VARIABLE_SIZE && !take_number(in, 2, &size)) ||
		    !take(in, size, &event.payload))
			break;
		if (time > MEASURE_MAX)
			return EVENTLOG_DAMAGED;
		event.time_ns = (int64_t)time;
		handle(context, event);
	}
	return EVENTLOG_CUT;
}

struct error *eventlog_stream(struct byte_reader input, eventlog_handler *handle, void *context,
			      enum eventlog_ending *ending)
{
	CLEANUP_FREE struct stream *in = must_calloc(1, sizeof(*in));

	in->input = input;
	in->unread.at = in->buffer;
	if (!read_header(in))
		return in->err ? in->err : error_new("the eventlog's header is cut off or damaged");
	*ending = read_events(in, handle, context);
	return in->err;
}
