/*
 * One line of ObjectSpace.dump_all: a JSON object. A line can be as long as the largest array or
 * string, and some Rubies write invalid strings, so it is scanned as a stream and never held.
 */
#pragma once

#include "input/heap/byte_source.h"

struct address_list {
	uint64_t *items;
	size_t count, capacity;
};

/* What a line lacks is 0 or empty. */
struct dump_line {
	uint64_t address, class_address, superclass_address, memsize;
	char type[16], imemo_type[16], data_type[16], root[16], name[256];
	bool singleton;
};

enum dump_line_result { DUMP_LINE_READ, DUMP_LINE_BAD, DUMP_LINE_CUT, DUMP_LINE_NONE };

/* Appends the line's references to the list, even if the line turns out to be bad. */
enum dump_line_result dump_line_read(struct byte_source *source, struct dump_line *line,
				     struct address_list *references);
