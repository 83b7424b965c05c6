#include "input/unpacker.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "model/measure.h"

#define BLOCK 65536
/* What an entry costs of the allowance, so that very many empty ones use it up too. */
#define ENTRY_BYTES 512

struct unpacker {
	int fd;
	off_t offset;
	int64_t produced, *allowance;
	struct archive *archive; /* NULL for a file that is not packed. */
	struct archive_entry *first; /* Until unpacker_next has looked at it. */
	gzFile cut_gzip;
	bool is_archive, cut;
	char block[BLOCK];
};

int64_t unpacker_allowance(int fd)
{
	struct stat status;
	int64_t size = fstat(fd, &status) == 0 ? status.st_size : 0;

	return measure_max(UNPACKER_FREE_BYTES,
			   measure_min(size, MEASURE_MAX / UNPACKER_MOST_EXPANSION) *
				   UNPACKER_MOST_EXPANSION);
}

static la_ssize_t read_block(struct archive *archive, void *self, const void **block)
{
	struct unpacker *unpacker = self;
	ssize_t got = pread(unpacker->fd, unpacker->block, BLOCK, unpacker->offset);

	if (got < 0)
		archive_set_error(archive, errno, "%s", strerror(errno));
	unpacker->offset += measure_max(got, 0);
	*block = unpacker->block;
	return got;
}

static la_int64_t seek(struct archive *, void *self, la_int64_t offset, int whence)
{
	struct unpacker *unpacker = self;
	struct stat status;

	if (whence == SEEK_END && fstat(unpacker->fd, &status) != 0)
		return ARCHIVE_FATAL;

	int64_t base = whence == SEEK_END   ? status.st_size
		       : whence == SEEK_CUR ? unpacker->offset
					    : 0;
	if (__builtin_add_overflow(base, offset, &base) || !measured(measure_checked(base)))
		return ARCHIVE_FATAL;
	return unpacker->offset = base;
}

/* Data that merely ends early is no error. */
static struct error *failure(struct unpacker *unpacker)
{
	const char *reason = archive_error_string(unpacker->archive) ?: "";
	unsigned char magic[2] = { 0 };

	/* It gives no reason for a cut in gzip's trailer. */
	unpacker->cut =
		!*reason || strcasestr(reason, "truncated") || strstr(reason, "No progress");
	if (!unpacker->cut)
		return error_new("its compressed data is damaged or encrypted: %s", reason);
	/* libarchive drops its last 64 kB of output there, which is all of a short log. */
	if (!unpacker->is_archive && pread(unpacker->fd, magic, sizeof(magic), 0) > 0 &&
	    !memcmp(magic, "\x1f\x8b", sizeof(magic)) && lseek(unpacker->fd, 0, SEEK_SET) == 0) {
		unpacker->cut_gzip = gzdopen(dup(unpacker->fd), "re");
		gzseek(unpacker->cut_gzip, unpacker->produced, SEEK_SET);
	}
	return NULL;
}

static int begin(struct unpacker *unpacker, bool may_be_archive)
{
	archive_read_free(unpacker->archive);

	struct archive *archive = unpacker->archive = must(archive_read_new());
	unpacker->offset = 0;
	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_lz4(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_format_raw(archive);
	archive_read_support_format_empty(archive);
	if (may_be_archive) {
		archive_read_support_format_tar(archive);
		archive_read_support_format_zip(archive);
	}
	archive_read_set_seek_callback(archive, seek);
	if (archive_read_open(archive, unpacker, NULL, read_block, NULL) != ARCHIVE_OK)
		return ARCHIVE_FATAL;
	return archive_read_next_header(archive, &unpacker->first);
}

struct error *unpacker_open(int fd, int64_t *allowance, struct unpacker **ret)
{
	CLEANUP(unpacker_closep) struct unpacker *unpacker = must_calloc(1, sizeof(**ret));

	unpacker->fd = fd;
	unpacker->allowance = allowance;

	/* The NULs that rotation leaves at the start of a log look like an empty tar. */
	int result = begin(unpacker, true);
	if (result == ARCHIVE_EOF)
		result = begin(unpacker, false);

	struct error *err =
		result < ARCHIVE_WARN || result == ARCHIVE_RETRY ? failure(unpacker) : NULL;
	if (err)
		return err;
	if (result == ARCHIVE_EOF) {
		archive_read_free(TAKE(unpacker->archive));
		unpacker->offset = MEASURE_MAX;
	} else if (!unpacker->cut) {
		unpacker->is_archive = archive_format(unpacker->archive) != ARCHIVE_FORMAT_RAW;
		if (!unpacker->is_archive && archive_filter_count(unpacker->archive) == 1) {
			archive_read_free(TAKE(unpacker->archive));
			unpacker->offset = 0;
		}
	}
	*ret = TAKE(unpacker);
	return NULL;
}

void unpacker_close(struct unpacker *unpacker)
{
	if (!unpacker)
		return;
	archive_read_free(unpacker->archive);
	if (unpacker->cut_gzip)
		gzclose(unpacker->cut_gzip);
	free(unpacker);
}

bool unpacker_is_archive(const struct unpacker *unpacker)
{
	return unpacker->is_archive;
}

static struct error *spend(struct unpacker *unpacker, int64_t bytes)
{
	*unpacker->allowance -= bytes;
	if (*unpacker->allowance >= 0)
		return NULL;
	return error_coded(EFBIG,
			   error_new("it expands more than %d times, which no real log does; "
				     "to read it anyway, unpack it first",
				     UNPACKER_MOST_EXPANSION));
}

struct error *unpacker_next(struct unpacker *unpacker, const char **name)
{
	struct error *err = NULL;

	for (*name = NULL; !*name && !unpacker->cut && !(err = spend(unpacker, ENTRY_BYTES));) {
		struct archive_entry *entry = TAKE(unpacker->first);
		int result =
			entry ? ARCHIVE_OK : archive_read_next_header(unpacker->archive, &entry);

		if (result == ARCHIVE_EOF)
			break;
		if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
			return failure(unpacker);
		if (archive_entry_filetype(entry) == AE_IFREG)
			*name = archive_entry_pathname_utf8(entry)
					?: archive_entry_pathname(entry) ?: "(no name)";
	}
	return err;
}

struct error *unpacker_read(struct unpacker *unpacker, void *buffer, size_t size, size_t *got)
{
	ssize_t count = 0;
	struct error *err;

	*got = 0;
	if (!unpacker->archive) {
		count = pread(unpacker->fd, buffer, size, unpacker->offset);
		unpacker->offset += (off_t)(*got = (size_t)measure_max(count, 0));
		return count < 0 ? error_from_errno("reading failed") : NULL;
	}
	/* A read that spans two of libarchive's blocks would lose the first if the second fails. */
	size = (size_t)measure_min((int64_t)size, BLOCK - unpacker->produced % BLOCK);
	if (!unpacker->cut && (count = archive_read_data(unpacker->archive, buffer, size)) < 0 &&
	    (err = failure(unpacker)))
		return err;
	if (unpacker->cut_gzip)
		count = gzread(unpacker->cut_gzip, buffer, (unsigned)size);
	*got = (size_t)measure_max(count, 0);
	unpacker->produced += (int64_t)*got;
	return spend(unpacker, (int64_t)*got);
}

bool unpacker_was_cut(const struct unpacker *unpacker)
{
	return unpacker->cut;
}
