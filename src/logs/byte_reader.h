/* Where a log's bytes come from. They are already unpacked, and text is already UTF-8. */
#pragma once

#include "base/error.h"

struct byte_reader {
	/* Fills the buffer; *got is less than the size only at the end. */
	struct error *(*read)(void *self, void *buffer, size_t size, size_t *got);
	void *self;
};

[[nodiscard]] static inline struct error *byte_reader_read(struct byte_reader reader, void *buffer,
							   size_t size, size_t *got)
{
	return reader.read(reader.self, buffer, size, got);
}
