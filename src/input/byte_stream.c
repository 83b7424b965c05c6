#include "input/byte_stream.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#define BLOCK 65536
#define GZIP_ONLY (16 + MAX_WBITS)

struct block {
	char bytes[BLOCK];
	size_t at, end;
};

struct byte_stream {
	int fd;
	off_t offset;
	int64_t produced;
	z_stream *gzip;
	ZSTD_DStream *zstd;
	bool in_frame, cut;
	struct block packed;
	iconv_t utf16;
	struct block wide, narrow;
};

static struct error *read_file(struct byte_stream *stream, void *buffer, size_t size, size_t *got)
{
	ssize_t count = pread(stream->fd, buffer, size, stream->offset);

	*got = count < 0 ? 0 : (size_t)count;
	stream->offset += (off_t)*got;
	return count < 0 ? error_from_errno("reading failed") : NULL;
}

static struct error *inflate_some(struct byte_stream *stream, void *buffer, size_t size,
				  size_t *got)
{
	struct block *packed = &stream->packed;
	z_stream *gzip = stream->gzip;

	gzip->next_in = (Bytef *)packed->bytes + packed->at;
	gzip->avail_in = (uInt)(packed->end - packed->at);
	gzip->next_out = buffer;
	gzip->avail_out = (uInt)size;

	int result = inflate(gzip, Z_NO_FLUSH);
	packed->at = packed->end - gzip->avail_in;
	*got = size - gzip->avail_out;
	if (result == Z_BUF_ERROR)
		return NULL;
	stream->in_frame = result != Z_STREAM_END;
	if (result == Z_STREAM_END)
		inflateReset(gzip);
	return result < 0 ? error_new("its gzip data is damaged: %s", gzip->msg ?: "") : NULL;
}

static struct error *unzstd_some(struct byte_stream *stream, void *buffer, size_t size, size_t *got)
{
	ZSTD_inBuffer in = { stream->packed.bytes, stream->packed.end, stream->packed.at };
	ZSTD_outBuffer out = { buffer, size, 0 };
	size_t result = ZSTD_decompressStream(stream->zstd, &out, &in);

	if (out.pos || in.pos != stream->packed.at)
		stream->in_frame = result != 0;
	stream->packed.at = in.pos;
	*got = out.pos;
	return ZSTD_isError(result)
		       ? error_new("its zstd data is damaged: %s", ZSTD_getErrorName(result))
		       : NULL;
}

/* Gives at least one byte, or none at the end. */
static struct error *unpack(struct byte_stream *stream, void *buffer, size_t size, size_t *got)
{
	struct block *packed = &stream->packed;
	struct error *err = NULL;

	if (!stream->gzip && !stream->zstd)
		return read_file(stream, buffer, size, got);
	for (*got = 0; !err && !*got;) {
		if (packed->at == packed->end) {
			packed->at = 0;
			err = read_file(stream, packed->bytes, BLOCK, &packed->end);
		}
		if (!err)
			err = (stream->gzip ? inflate_some : unzstd_some)(stream, buffer, size,
									  got);
		if (!*got && !packed->end) {
			stream->cut = stream->in_frame;
			break;
		}
	}
	stream->produced += (int64_t)*got;
	if (!err && stream->produced > BYTE_STREAM_FREE_BYTES &&
	    stream->produced / BYTE_STREAM_MOST_EXPANSION > stream->offset)
		err = error_new("it expands more than %d times, which no real log does; to read it "
				"anyway, unpack it first",
				BYTE_STREAM_MOST_EXPANSION);
	return err;
}

static struct error *convert_block(struct byte_stream *stream)
{
	struct block *wide = &stream->wide, *narrow = &stream->narrow;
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
	struct block *narrow = &stream->narrow;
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

static struct error *read_for_reader(void *self, void *buffer, size_t size, size_t *got)
{
	return byte_stream_read(self, buffer, size, got);
}

struct byte_reader byte_stream_reader(struct byte_stream *stream)
{
	return (struct byte_reader){ read_for_reader, stream };
}

static void rewind_stream(struct byte_stream *stream)
{
	stream->offset = stream->produced = 0;
	stream->packed.at = stream->packed.end = 0;
	stream->in_frame = stream->cut = false;
	if (stream->gzip)
		inflateReset(stream->gzip);
	if (stream->zstd)
		ZSTD_initDStream(stream->zstd);
}

static const char *utf16_name(const unsigned char *start)
{
	if (!memcmp(start, "\xff\xfe", 2) || (start[0] && !start[1] && start[2] && !start[3]))
		return "UTF-16LE";
	if (!memcmp(start, "\xfe\xff", 2) || (!start[0] && start[1] && !start[2] && start[3]))
		return "UTF-16BE";
	return NULL;
}

struct error *byte_stream_open(int fd, struct byte_stream **ret)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = must_calloc(1, sizeof(**ret));
	unsigned char start[4] = { 0 };
	size_t got;

	stream->fd = fd;
	struct error *err = byte_stream_read(stream, start, sizeof(start), &got);
	if (!memcmp(start, "\x1f\x8b", 2)) {
		stream->gzip = must_calloc(1, sizeof(z_stream));
		must(inflateInit2(stream->gzip, GZIP_ONLY) == Z_OK ? stream : NULL);
	} else if (!memcmp(start, "\x28\xb5\x2f\xfd", 4)) {
		stream->zstd = must(ZSTD_createDStream());
	}
	rewind_stream(stream);
	if (err || (err = byte_stream_read(stream, start, sizeof(start), &got)))
		return err;
	rewind_stream(stream);
	if (got == sizeof(start) && utf16_name(start)) {
		iconv_t utf16 = iconv_open("UTF-8", utf16_name(start));

		if (utf16 == (iconv_t)-1)
			return error_from_errno("it is UTF-16, which this system cannot convert");
		stream->utf16 = utf16;
	}
	*ret = TAKE(stream);
	return NULL;
}

void byte_stream_close(struct byte_stream *stream)
{
	if (!stream)
		return;
	if (stream->gzip)
		inflateEnd(stream->gzip);
	free(stream->gzip);
	ZSTD_freeDStream(stream->zstd);
	if (stream->utf16)
		iconv_close(stream->utf16);
	free(stream);
}

bool byte_stream_was_cut(const struct byte_stream *stream)
{
	return stream->cut;
}
