/*
 * The bytes of a file: decompressed, converted to UTF-8 if they were UTF-16, and without a byte
 * order mark.
 */
#pragma once

#include "logs/byte_reader.h"

#define WHOLE_FILE (-1)

/* Plain bytes in a larger file; or, with a size of WHOLE_FILE, a file that may be packed. */
struct extent {
	int fd;
	int64_t offset, size;
};

struct byte_stream;

/*
 * Reads from the start of the file, whatever its offset. The descriptor stays the caller's, who
 * also closes *ret. An archive must hold one file; otherwise this fails with EISDIR.
 */
[[nodiscard]] struct error *byte_stream_open(int fd, struct byte_stream **ret);
[[nodiscard]] struct error *byte_stream_open_extent(struct extent extent, struct byte_stream **ret);
void byte_stream_close(struct byte_stream *stream);
DEFINE_CLEANUP(struct byte_stream *, byte_stream_close)

/* Fills the buffer; *got is less than the size only at the end. */
[[nodiscard]] struct error *byte_stream_read(struct byte_stream *stream, void *buffer, size_t size,
					     size_t *got);

/* Writes the rest of the stream to a file in TMPDIR. */
[[nodiscard]] struct error *byte_stream_copy_rest(struct byte_stream *stream, int scratch_fd);

/* Reads on from where the stream is. It holds for as long as the stream is open. */
struct byte_reader byte_stream_reader(struct byte_stream *stream);

/* The compressed stream ended early. What came before that stands. */
bool byte_stream_was_cut(const struct byte_stream *stream);
