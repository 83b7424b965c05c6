/*
 * iconv from UTF-16 to UTF-8, for which glibc would load a module from the host. What libarchive
 * asks for, between ASCII and UTF-8, is built into glibc and is passed on to it.
 */
#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

iconv_t __real_iconv_open(const char *to, const char *from);
iconv_t __wrap_iconv_open(const char *to, const char *from);
size_t __real_iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room);
size_t __wrap_iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room);
int __real_iconv_close(iconv_t converter);
int __wrap_iconv_close(iconv_t converter);

/* Their addresses serve as the two converters. */
static char little_endian, big_endian;

static bool is_ours(iconv_t converter)
{
	return converter == &little_endian || converter == &big_endian;
}

iconv_t __wrap_iconv_open(const char *to, const char *from)
{
	if (!strcmp(to, "UTF-8") && !strcmp(from, "UTF-16LE"))
		return &little_endian;
	if (!strcmp(to, "UTF-8") && !strcmp(from, "UTF-16BE"))
		return &big_endian;
	return __real_iconv_open(to, from);
}

int __wrap_iconv_close(iconv_t converter)
{
	return is_ours(converter) ? 0 : __real_iconv_close(converter);
}

static uint32_t unit_at(iconv_t converter, const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;

	return converter == &big_endian ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

static size_t failure(int code)
{
	errno = code;
	return (size_t)-1;
}

size_t __wrap_iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room)
{
	static const unsigned char first_byte[] = { 0, 0, 0xc0, 0xe0, 0xf0 };

	if (!is_ours(converter))
		return __real_iconv(converter, in, left, out, room);
	while (*left >= 2) {
		uint32_t code = unit_at(converter, *in);
		size_t taken = (code & 0xfc00) == 0xd800 ? 4 : 2;

		if (*left < taken)
			break;
		/* The second half of a pair must come after a first half, and nowhere else. */
		uint32_t last = unit_at(converter, *in + taken - 2);
		if (((last & 0xfc00) == 0xdc00) != (taken == 4))
			return failure(EILSEQ);
		if (taken == 4)
			code = 0x10000 + ((code & 0x3ff) << 10 | (last & 0x3ff));

		size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
		if (*room < size)
			return failure(E2BIG);
		for (size_t i = size - 1; i > 0; i--, code >>= 6)
			(*out)[i] = (char)(0x80 | (code & 0x3f));
		**out = (char)(first_byte[size] | code);
		*in += taken;
		*left -= taken;
		*out += size;
		*room -= size;
	}
	return *left ? failure(EINVAL) : 0;
}
