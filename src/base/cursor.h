/* Bytes from outside are read through this cursor, which never leaves its buffer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
	const uint8_t *at;
	size_t left;
};

static inline bool cursor_skip(struct cursor *in, size_t size)
{
	if (size > in->left)
		return false;
	in->at += size;
	in->left -= size;
	return true;
}

/* Copies the next bytes. The destination must be valid for any bit pattern. */
static inline bool cursor_copy(struct cursor *in, size_t size, void *out)
{
	const uint8_t *start = in->at;

	if (!cursor_skip(in, size))
		return false;
	memcpy(out, start, size);
	return true;
}

/* Reads an unsigned big-endian number of up to 8 bytes. */
static inline bool cursor_big_endian(struct cursor *in, size_t size, uint64_t *value)
{
	const uint8_t *start = in->at;

	if (!cursor_skip(in, size))
		return false;
	*value = 0;
	for (size_t i = 0; i < size; i++)
		*value = *value << 8 | start[i];
	return true;
}
