/* The bytes of a file, as they were before gzip or zstd, and in UTF-8 if they were UTF-16. */
#pragma once

#include "base/error.h"

/* Compressed input may grow by this factor, once it has passed BYTE_SOURCE_FREE_BYTES. */
#define BYTE_SOURCE_MOST_EXPANSION 400
#define BYTE_SOURCE_FREE_BYTES (INT64_C(64) << 20)

struct byte_source;

/* Reads from the start of the file, whatever its offset. The descriptor stays the caller's. */
[[nodiscard]] struct error *byte_source_open(int fd, struct byte_source **ret);
void byte_source_close(struct byte_source *source);
DEFINE_CLEANUP(struct byte_source *, byte_source_close)

/* Fills the buffer; *got is less than the size only at the end. */
[[nodiscard]] struct error *byte_source_read(struct byte_source *source, void *buffer, size_t size,
					     size_t *got);

/* The compressed stream ended early. What came before that stands. */
bool byte_source_was_cut(const struct byte_source *source);
