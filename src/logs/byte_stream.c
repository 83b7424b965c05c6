#include "logs/byte_stream.h"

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

struct byte_source {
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

static struct error *read_file(struct byte_source *source, void *buffer, size_t size, size_t *got)
{
	ssize_t count = pread(source->fd, buffer, size, source->offset);

	*got = count < 0 ? 0 : (size_t)count;
	source->offset += (off_t)*got;
	return count < 0 ? error_from_errno("reading failed") : NULL;
}

static struct error *inflate_some(struct byte_source *source, void *buffer, size_t size,
				  size_t *got)
{
	struct block *packed = &source->packed;
	z_stream *stream = source->gzip;

	stream->next_in = (Bytef *)packed->bytes + packed->at;
	stream->avail_in = (uInt)(packed->end - packed->at);
	stream->next_out = buffer;
	stream->avail_out = (uInt)size;

	int result = inflate(stream, Z_NO_FLUSH);
	packed->at = packed->end - stream->avail_in;
	*got = size - stream->avail_out;
	if (result == Z_BUF_ERROR)
		return NULL;
	source->in_frame = result != Z_STREAM_END;
	if (result == Z_STREAM_END)
		inflateReset(stream);
	return result < 0 ? error_new("its gzip data is damaged: %s", stream->msg ?: "") : NULL;
}

static struct error *unzstd_some(struct byte_source *source, void *buffer, size_t size, size_t *got)
{
	ZSTD_inBuffer in = { source->packed.bytes, source->packed.end, source->packed.at };
	ZSTD_outBuffer out = { buffer, size, 0 };
	size_t result = ZSTD_decompressStream(source->zstd, &out, &in);

	if (out.pos || in.pos != source->packed.at)
		source->in_frame = result != 0;
	source->packed.at = in.pos;
	*got = out.pos;
	return ZSTD_isError(result)
		       ? error_new("its zstd data is damaged: %s", ZSTD_getErrorName(result))
		       : NULL;
}

/* Gives at least one byte, or none at the end. */
static struct error *unpack(struct byte_source *source, void *buffer, size_t size, size_t *got)
{
	struct block *packed = &source->packed;
	struct error *err = NULL;

	if (!source->gzip && !source->zstd)
		return read_file(source, buffer, size, got);
	for (*got = 0; !err && !*got;) {
		if (packed->at == packed->end) {
			packed->at = 0;
			err = read_file(source, packed->bytes, BLOCK, &packed->end);
		}
		if (!err)
			err = (source->gzip ? inflate_some : unzstd_some)(source, buffer, size,
									  got);
		if (!*got && !packed->end) {
			source->cut = source->in_frame;
			break;
		}
	}
	source->produced += (int64_t)*got;
	if (!err && source->produced > BYTE_SOURCE_FREE_BYTES &&
	    source->produced / BYTE_SOURCE_MOST_EXPANSION > source->offset)
		err = error_new("it expands more than %d times, which no real log does; to read it "
				"anyway, unpack it first",
				BYTE_SOURCE_MOST_EXPANSION);
	return err;
}

static struct error *convert_block(struct byte_source *source)
{
	struct block *wide = &source->wide, *narrow = &source->narrow;
	size_t left = wide->end - wide->at, room = BLOCK, got = 0;
	char *in = wide->bytes, *out = narrow->bytes;

	/* Half a block cannot overflow a whole one. */
	memmove(in, in + wide->at, left);
	struct error *err = unpack(source, in + left, BLOCK / 2, &got);
	wide->end = left += got;
	while (iconv(source->utf16, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ) {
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

static struct error *read_converted(struct byte_source *source, char *buffer, size_t size,
				    size_t *got)
{
	struct block *narrow = &source->narrow;
	struct error *err = narrow->at == narrow->end ? convert_block(source) : NULL;

	*got = narrow->end - narrow->at < size ? narrow->end - narrow->at : size;
	memcpy(buffer, narrow->bytes + narrow->at, *got);
	narrow->at += *got;
	return err;
}

struct error *byte_source_read(struct byte_source *source, void *buffer, size_t size, size_t *got)
{
	struct error *err = NULL;
	size_t more = 1;

	for (*got = 0; !err && more && *got < size; *got += more) {
		char *rest = (char *)buffer + *got;

		err = source->utf16 ? read_converted(source, rest, size - *got, &more)
				    : unpack(source, rest, size - *got, &more);
	}
	return err;
}

static void rewind_source(struct byte_source *source)
{
	source->offset = source->produced = 0;
	source->packed.at = source->packed.end = 0;
	source->in_frame = source->cut = false;
	if (source->gzip)
		inflateReset(source->gzip);
	if (source->zstd)
		ZSTD_initDStream(source->zstd);
}

static const char *utf16_name(const unsigned char *start)
{
	if (!memcmp(start, "\xff\xfe", 2) || (start[0] && !start[1] && start[2] && !start[3]))
		return "UTF-16LE";
	if (!memcmp(start, "\xfe\xff", 2) || (!start[0] && start[1] && !start[2] && start[3]))
		return "UTF-16BE";
	return NULL;
}

struct error *byte_source_open(int fd, struct byte_source **ret)
{
	CLEANUP(byte_source_closep) struct byte_source *source = must_calloc(1, sizeof(**ret));
	unsigned char start[4] = { 0 };
	size_t got;

	source->fd = fd;
	struct error *err = byte_source_read(source, start, sizeof(start), &got);
	if (!memcmp(start, "\x1f\x8b", 2)) {
		source->gzip = must_calloc(1, sizeof(z_stream));
		must(inflateInit2(source->gzip, GZIP_ONLY) == Z_OK ? source : NULL);
	} else if (!memcmp(start, "\x28\xb5\x2f\xfd", 4)) {
		source->zstd = must(ZSTD_createDStream());
	}
	rewind_source(source);
	if (err || (err = byte_source_read(source, start, sizeof(start), &got)))
		return err;
	rewind_source(source);
	if (got == sizeof(start) && utf16_name(start)) {
		iconv_t utf16 = iconv_open("UTF-8", utf16_name(start));

		if (utf16 == (iconv_t)-1)
			return error_from_errno("it is UTF-16, which this system cannot convert");
		source->utf16 = utf16;
	}
	*ret = TAKE(source);
	return NULL;
}

void byte_source_close(struct byte_source *source)
{
	if (!source)
		return;
	if (source->gzip)
		inflateEnd(source->gzip);
	free(source->gzip);
	ZSTD_freeDStream(source->zstd);
	if (source->utf16)
		iconv_close(source->utf16);
	free(source);
}

bool byte_source_was_cut(const struct byte_source *source)
{
	return source->cut;
}
