#include "input/byte_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "input/unpacker.h"
#include "model/measure.h"

#define BLOCK 65536

struct block {
	char bytes[BLOCK];
	size_t at, end;
};

struct byte_stream {
	struct extent left; /* The descriptor is our own. */
	struct unpacker *unpacker; /* NULL for a part of a file. */
	int64_t allowance;
	unsigned char start[4]; /* Read early, to see the encoding. */
	size_t start_at, start_end;
	iconv_t utf16;
	struct block *wide, *narrow;
};

/* Gives at least one byte, or none at the end. */
static struct error *unpack(struct byte_stream *stream, void *buffer, size_t size, size_t *got)
{
	if (stream->start_at < stream->start_end) {
		*got = (size_t)measure_min((int64_t)size,
					   (int64_t)(stream->start_end - stream->start_at));
		memcpy(buffer, stream->start + stream->start_at, *got);
		stream->start_at += *got;
		return NULL;
	}
	if (stream->unpacker)
		return unpacker_read(stream->unpacker, buffer, size, got);

	struct extent *left = &stream->left;
	ssize_t count = pread(left->fd, buffer, (size_t)measure_min((int64_t)size, left->size),
			      left->offset);
	*got = (size_t)measure_max(count, 0);
	left->offset += (int64_t)*got;
	left->size -= (int64_t)*got;
	return count < 0 ? error_from_errno("reading failed") : NULL;
}

static struct error *convert_block(struct byte_stream *stream)
{
	struct block *wide = stream->wide, *narrow = stream->narrow;
	size_t left = wide->end - wide->at, room = BLOCK, got = 0;
	char *in = wide->bytes, *out = narrow->bytes;

	/* Half a block cannot overflow a whole one. */
	memmove(in, in + wide->at, left);
	struct error *err = unpack(stream, in + left, BLOCK / 2, &got);
	wide->end = left += got;
	while (iconv(stream->utf16, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ) {
		in += 2;
		left -= 2;
	}
	wide->at = wide->end - left;
	narrow->at = 0;
	narrow->end = BLOCK - room;
	if (got && !narrow->end)
		narrow->bytes[narrow->end++] = '\0';
	return err;
}

static struct error *read_converted(struct byte_stream *stream, char *buffer, size_t size,
				    size_t *got)
{
	struct block *narrow = stream->narrow;
	struct error *err = narrow->at == narrow->end ? convert_block(stream) : NULL;

	*got = narrow->end - narrow->at < size ? narrow->end - narrow->at : size;
	memcpy(buffer, narrow->bytes + narrow->at, *got);
	narrow->at += *got;
	return err;
}

struct error *byte_stream_read(struct byte_stream *stream, void *buffer, size_t size, size_t *got)
{
	struct error *err = NULL;
	size_t more = 1;

	for (*got = 0; !err && more && *got < size; *got += more) {
		char *rest = (char *)buffer + *got;

		err = stream->utf16 ? read_converted(stream, rest, size - *got, &more)
				    : unpack(stream, rest, size - *got, &more);
	}
	return err;
}

struct error *byte_stream_copy_rest(struct byte_stream *stream, int scratch_fd)
{
	char block[BLOCK];
	struct error *err;
	size_t got;

	while (!(err = byte_stream_read(stream, block, sizeof(block), &got)) && got)
		if (!file_write_all(scratch_fd, block, got))
			return error_from_errno("cannot unpack it to %s", file_scratch_directory());
	return err;
}

static struct error *read_for_reader(void *self, void *buffer, size_t size, size_t *got)
{
	return byte_stream_read(self, buffer, size, got);
}

struct byte_reader byte_stream_reader(struct byte_stream *stream)
{
	return (struct byte_reader){ read_for_reader, stream };
}

static const char *utf16_name(const unsigned char *start)
{
	if (!memcmp(start, "\xff\xfe", 2) || (start[0] && !start[1] && start[2] && !start[3]))
		return "UTF-16LE";
	if (!memcmp(start, "\xfe\xff", 2) || (!start[0] && start[1] && !start[2] && start[3]))
		return "UTF-16BE";
	return NULL;
}

static size_t byte_order_mark_size(const unsigned char *start, size_t size)
{
	if (size >= 3 && !memcmp(start, "\xef\xbb\xbf", 3))
		return 3;
	if (size >= 4 && (!memcmp(start, "\xff\xfe", 2) || !memcmp(start, "\xfe\xff", 2)))
		return 2;
	return 0;
}

static struct error *open_first_file(struct byte_stream *stream)
{
	const char *name;

	unpacker_close(TAKE(stream->unpacker));
	stream->allowance = unpacker_allowance(stream->left.fd);

	struct error *err = unpacker_open(stream->left.fd, &stream->allowance, &stream->unpacker);
	if (err || !unpacker_is_archive(stream->unpacker) ||
	    (err = unpacker_next(stream->unpacker, &name)) || name)
		return err;
	return error_coded(EISDIR, error_new("it is an archive without files"));
}

static struct error *open_only_file(struct byte_stream *stream)
{
	struct error *err = open_first_file(stream);
	const char *second;
	char block[BLOCK];

	if (err || !unpacker_is_archive(stream->unpacker))
		return err;
	/* Skipping the data would unpack it without the limit. */
	for (size_t got = 1; !err && got;)
		err = unpacker_read(stream->unpacker, block, sizeof(block), &got);
	if (err || (err = unpacker_next(stream->unpacker, &second)))
		return error_coded(EISDIR, err);
	return second ? error_coded(EISDIR, error_new("it holds several files; unpack it first"))
		      : open_first_file(stream);
}

struct error *byte_stream_open_extent(struct extent extent, struct byte_stream **ret)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = must_calloc(1, sizeof(**ret));
	size_t got;

	stream->left = extent;
	stream->left.fd = fcntl(extent.fd, F_DUPFD_CLOEXEC, 0);
	if (stream->left.fd < 0)
		return error_from_errno("cannot open it");

	struct error *err = extent.size == WHOLE_FILE ? open_only_file(stream) : NULL;
	if (err || (err = byte_stream_read(stream, stream->start, sizeof(stream->start), &got)))
		return err;
	stream->start_at = byte_order_mark_size(stream->start, got);
	stream->start_end = got;
	if (got == sizeof(stream->start) && utf16_name(stream->start)) {
		iconv_t utf16 = iconv_open("UTF-8", utf16_name(stream->start));

		if (utf16 == (iconv_t)-1)
			return error_from_errno("it is UTF-16, which this system cannot convert");
		stream->utf16 = utf16;
		stream->wide = must_calloc(1, sizeof(struct block));
		stream->narrow = must_calloc(1, sizeof(struct block));
	}
	*ret = TAKE(stream);
	return NULL;
}

struct error *byte_stream_open(int fd, struct byte_stream **ret)
{
	return byte_stream_open_extent((struct extent){ fd, 0, WHOLE_FILE }, ret);
}

void byte_stream_close(struct byte_stream *stream)
{
	if (!stream)
		return;
	unpacker_close(stream->unpacker);
	closep(&stream->left.fd);
	if (stream->utf16)
		iconv_close(stream->utf16);
	free(stream->wide);
	free(stream->narrow);
	free(stream);
}

bool byte_stream_was_cut(const struct byte_stream *stream)
{
	return stream->unpacker && unpacker_was_cut(stream->unpacker);
}
