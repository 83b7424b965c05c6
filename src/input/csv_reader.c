#include "input/csv_reader.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "input/byte_stream.h"
#include "input/input.h"

enum quoting { UNQUOTED, IN_QUOTES, AFTER_QUOTE };

struct csv_reader {
	csv_row_handler *handler;
	void *context;
	char separator, previous;
	enum quoting quoting;
	int64_t line, row_line;
	ARRAY(char) text; /* The row's fields, each with a NUL. */
	size_t field_start;
	ARRAY(char *) fields;
};

static void csv_reader_deinit(struct csv_reader *reader)
{
	free(reader->text.items);
	free(reader->fields.items);
}

static void end_field(struct csv_reader *reader)
{
	while (reader->text.count > reader->field_start &&
	       reader->text.items[reader->text.count - 1] == ' ')
		reader->text.count--;
	*ARRAY_PUSH(reader->text) = '\0';
	reader->field_start = reader->text.count;
}

static struct error *end_row(struct csv_reader *reader)
{
	int64_t line = reader->row_line;

	end_field(reader);
	reader->fields.count = 0;
	for (size_t at = 0; at < reader->text.count; at += strlen(reader->text.items + at) + 1)
		*ARRAY_PUSH(reader->fields) = reader->text.items + at;

	bool is_empty = reader->text.count == reader->fields.count;
	reader->text.count = reader->field_start = 0;
	reader->row_line = reader->line;
	if (is_empty || (line == 1 && text_equal(reader->text.items, "sep=")))
		return NULL;
	return reader->handler(reader->context, line, reader->fields.items, reader->fields.count);
}

static struct error *take_byte(struct csv_reader *reader, char c)
{
	bool starts_field = reader->text.count == reader->field_start;
	bool is_repeated_end = c == '\n' && reader->previous == '\r';
	bool ends_line = c == '\n' || c == '\r';

	reader->previous = c;
	if (!c || is_repeated_end)
		return NULL;
	reader->line += ends_line;
	if (reader->text.count > CSV_LONGEST_ROW)
		return error_new("the row on line %" PRId64
				 " is longer than 1 MB; is a quote not closed?",
				 reader->row_line);
	if (reader->quoting == IN_QUOTES) {
		if (c == '"')
			reader->quoting = AFTER_QUOTE;
		else
			*ARRAY_PUSH(reader->text) = c;
		return NULL;
	}
	if (c == '"' && (starts_field || reader->quoting == AFTER_QUOTE)) {
		if (reader->quoting == AFTER_QUOTE)
			*ARRAY_PUSH(reader->text) = c;
		reader->quoting = IN_QUOTES;
		return NULL;
	}
	reader->quoting = UNQUOTED;
	if (!reader->separator && strchr(",;\t", c))
		reader->separator = c;
	if (ends_line)
		return end_row(reader);
	if (c == reader->separator)
		end_field(reader);
	else if (c != ' ' || !starts_field)
		*ARRAY_PUSH(reader->text) = c;
	return NULL;
}

static struct error *read_rows(struct csv_reader *reader, struct byte_stream *stream)
{
	char block[16384];
	size_t got = sizeof(block);
	struct error *err = NULL;

	while (!err && got == sizeof(block)) {
		if ((err = byte_stream_read(stream, block, sizeof(block), &got)))
			return err;
		for (size_t at = 0; !err && at < got; at++)
			err = take_byte(reader, block[at]);
	}
	if (!err && byte_stream_was_cut(stream))
		return error_new("it is cut off in the middle of its compressed data");
	if (!err && reader->quoting == IN_QUOTES)
		return error_new("a quote in the row on line %" PRId64 " is never closed",
				 reader->row_line);
	return err ?: end_row(reader);
}

struct error *csv_read(const char *path, csv_row_handler *handler, void *context)
{
	CLEANUP(csv_reader_deinit)
	struct csv_reader reader = {
		.handler = handler, .context = context, .line = 1, .row_line = 1
	};
	CLEANUP(input_closep) struct input *input = NULL;
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	struct error *err = input_open(path, &input);

	if (err)
		return err;
	err = byte_stream_open(input_fd(input), &stream);
	return error_wrap(err ?: read_rows(&reader, stream), "cannot use %s", path);
}
