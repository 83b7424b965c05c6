/* The files in a zip or tar, or the one file under gzip, zstd, xz, bzip2 or lz4, by libarchive. */
#pragma once

#include "base/error.h"

/* Packed input may grow by this factor, once it has passed UNPACKER_FREE_BYTES. */
#define UNPACKER_MOST_EXPANSION 400
#define UNPACKER_FREE_BYTES (INT64_C(64) << 20)

/* How many more bytes may come out of a file and of all the archives in it. */
int64_t unpacker_allowance(int fd);

struct unpacker;

/*
 * Reads from the start of the file, whatever its offset. A file that is not packed gives its own
 * bytes. The descriptor and the allowance stay the caller's.
 */
[[nodiscard]] struct error *unpacker_open(int fd, int64_t *allowance, struct unpacker **ret);
void unpacker_close(struct unpacker *unpacker);
DEFINE_CLEANUP(struct unpacker *, unpacker_close)

bool unpacker_is_archive(const struct unpacker *unpacker);

/* Moves to the next regular file of an archive. *name is NULL at the end. It is only a label. */
[[nodiscard]] struct error *unpacker_next(struct unpacker *unpacker, const char **name);

/* Gives at least one byte, or none at the end of the file. */
[[nodiscard]] struct error *unpacker_read(struct unpacker *unpacker, void *buffer, size_t size,
					  size_t *got);

/* The packed data ended early. What came before that stands. */
bool unpacker_was_cut(const struct unpacker *unpacker);
