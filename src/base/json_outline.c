#include "base/json_outline.h"

#include <unistd.h>

#define MOST_KEYS 256

/* Jansson's allocations on a 64-bit machine, with malloc's overhead. */
#define BYTES_PER_OBJECT 192
#define BYTES_PER_ARRAY 96
#define BYTES_PER_KEY 80
#define BYTES_PER_VALUE 40

struct scan {
	struct json_outline *outline;
	long depth;
	bool in_string, after_backslash;
	char string[32]; /* The start of the latest one. */
	size_t length;
};

static void scan_string_byte(struct scan *scan, char byte)
{
	scan->in_string = scan->after_backslash || byte != '"';
	scan->after_backslash = !scan->after_backslash && byte == '\\';
	if (scan->in_string && scan->length < sizeof(scan->string) - 1)
		scan->string[scan->length++] = byte;
}

static void scan_byte(struct scan *scan, char byte)
{
	struct json_outline *outline = scan->outline;

	if (byte == '"') {
		scan->in_string = true;
		scan->length = 0;
	} else if (byte == '{' || byte == '[') {
		scan->depth++;
		outline->parsed_bytes += byte == '{' ? BYTES_PER_OBJECT : BYTES_PER_ARRAY;
	} else if (byte == '}' || byte == ']') {
		scan->depth--;
	} else if (byte == ',') {
		outline->parsed_bytes += BYTES_PER_VALUE;
	} else if (byte == ':') {
		outline->parsed_bytes += BYTES_PER_KEY;
		scan->string[scan->length] = '\0';
		if (scan->depth == 1 && outline->keys.count < MOST_KEYS)
			strings_add(&outline->keys, scan->string);
	}
}

struct error *json_outline_read(int fd, struct json_outline *outline)
{
	struct scan scan = { .outline = outline };
	char block[65536];
	ssize_t got;

	*outline = (struct json_outline){ 0 };
	while ((got = pread(fd, block, sizeof(block), (off_t)outline->file_bytes)) > 0) {
		outline->file_bytes += (size_t)got;
		for (const char *byte = block; byte < block + got; byte++) {
			if (scan.in_string)
				scan_string_byte(&scan, *byte);
			else
				scan_byte(&scan, *byte);
		}
	}
	return got < 0 ? error_from_errno("a read failed") : NULL;
}
