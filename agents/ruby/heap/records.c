#include "ruby/heap/records.h"

#include <string.h>

#include "ruby/heap/child.h"
#include "wire/ruby_heap.h"

static uint8_t message[HEAP_MESSAGE_SIZE];
static size_t used;
static uint32_t text_count;

void records_flush(void)
{
	if (used)
		child_send(message, used);
	used = 0;
}

void records_put(uint64_t number)
{
	if (used + HEAP_LONGEST_NUMBER > sizeof(message))
		records_flush();
	used += heap_encode_number(number, message + used);
}

static void put_bytes(const char *bytes, size_t size)
{
	if (used + size > sizeof(message))
		records_flush();
	memcpy(message + used, bytes, size);
	used += size;
}

uint32_t records_text(const char *before, const char *text, const char *after)
{
	size_t around = strlen(before) + strlen(after);
	size_t length = strnlen(text, HEAP_LONGEST_TEXT - around);

	records_put(HEAP_TAG_TEXT);
	records_put(around + length);
	put_bytes(before, strlen(before));
	put_bytes(text, length);
	put_bytes(after, strlen(after));
	return text_count++;
}
