/*
 * The records of a heap snapshot, which docs/heap.md describes. Each is a tag and then numbers, in
 * LEB128. The agent sends the texts, objects and names, and the recorder adds the others.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HEAP_MAGIC "pausewatch heap snapshot\n"
#define HEAP_FORMAT 1
#define HEAP_LONGEST_TEXT 1024
#define HEAP_LONGEST_NUMBER 10
/* Objects are numbered in 32 bits, and so are references. */
#define HEAP_MOST_ITEMS 4000000000U
/* The most names that a path has. */
#define HEAP_DEEPEST_PATH 12

/* On disk: only append. */
enum heap_tag {
	HEAP_TAG_PROCESS = 'P',
	HEAP_TAG_TEXT = 'T',
	HEAP_TAG_OBJECT = 'O',
	HEAP_TAG_STACK = 'K',
	HEAP_TAG_NAME = 'N',
	HEAP_TAG_STOP = 'S',
	HEAP_TAG_END = 'E',
};

/* Returns how many bytes it wrote. */
static inline size_t heap_encode_number(uint64_t number, uint8_t *out)
{
	size_t size = 0;

	for (; number >= 0x80; number >>= 7)
		out[size++] = (uint8_t)(number | 0x80);
	out[size++] = (uint8_t)number;
	return size;
}
