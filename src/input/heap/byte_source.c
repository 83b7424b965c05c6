#include "input/heap/byte_source.h"

bool byte_source_fill(struct byte_source *source)
{
	source->at = source->end = 0;
	if (!source->err)
		source->err = byte_reader_read(source->reader, source->buffer,
					       sizeof(source->buffer), &source->end);
	if (source->err)
		source->end = 0;
	return source->end != 0;
}

bool byte_source_starts_with(struct byte_source *source, const char *text)
{
	return byte_source_peek(source) != EOF && source->end - source->at >= strlen(text) &&
	       !memcmp(source->buffer + source->at, text, strlen(text));
}

static struct error *read_rest(void *self, void *buffer, size_t size, size_t *got)
{
	struct byte_source *source = self;

	for (*got = 0; *got < size && byte_source_peek(source) != EOF;) {
		size_t waiting = source->end - source->at;
		size_t part = waiting < size - *got ? waiting : size - *got;

		memcpy((char *)buffer + *got, source->buffer + source->at, part);
		source->at += part;
		*got += part;
	}
	return TAKE(source->err);
}

struct byte_reader byte_source_reader(struct byte_source *source)
{
	return (struct byte_reader){ read_rest, source };
}
