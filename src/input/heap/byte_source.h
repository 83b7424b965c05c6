/* Reads a stream one byte at a time, quickly. */
#pragma once

#include "logs/byte_reader.h"

/* Starts zeroed, but for the reader. Its owner checks `err`, and frees that. */
struct byte_source {
	struct byte_reader reader;
	struct error *err;
	size_t at, end;
	uint8_t buffer[65536];
};

/* Only when the buffer is used up. False at the end, and after an error. */
bool byte_source_fill(struct byte_source *source);

/* Both give EOF at the end, and after an error. */
static inline int byte_source_peek(struct byte_source *source)
{
	return source->at < source->end || byte_source_fill(source) ? source->buffer[source->at]
								    : EOF;
}

static inline int byte_source_next(struct byte_source *source)
{
	int byte = byte_source_peek(source);

	source->at += byte != EOF;
	return byte;
}

/* Looks ahead within the buffer, so it is for the start of a stream. */
bool byte_source_starts_with(struct byte_source *source, const char *text);

/* The rest of the stream. It holds for as long as the source does. */
struct byte_reader byte_source_reader(struct byte_source *source);
