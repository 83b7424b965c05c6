/* Finds the piece of HotSpot's code cache that holds an address: a compiled method, or stubs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct code_blob {
	char *header;
	uintptr_t code;
	/* Of its frame once that is built, with the return address. 0 if it has no fixed size. */
	size_t frame_bytes;
	bool is_unmarked; /* The JVM has not noted from where on its frame is complete. */
};

/* Before any handler asks. If this JVM does not describe its code cache, nothing is ever found. */
void code_blobs_init(void);

/* The rest are hook-safe. */

bool code_blob_find(uintptr_t address, struct code_blob *blob);

/*
 * Notes in an unmarked stub that its frame is complete from `address` on, as the JVM does in most
 * stubs. Only the JVM's walks for profilers read that. One stub is marked at a time; if this
 * returns true, call code_blob_unmark.
 */
bool code_blob_mark(const struct code_blob *blob, uintptr_t address);
void code_blob_unmark(const struct code_blob *blob);
