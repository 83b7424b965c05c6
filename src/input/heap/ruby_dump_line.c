#include "input/heap/ruby_dump_line.h"

#include <stdlib.h>

#define DEEPEST_VALUE 16

static bool ends_line(int byte)
{
	return byte == '\n' || byte == EOF;
}

static int peek_token(struct byte_source *source)
{
	int byte;

	while ((byte = byte_source_peek(source)) == ' ' || byte == '\t' || byte == '\r')
		source->at++;
	return byte;
}

static bool take(struct byte_source *source, char token)
{
	bool found = peek_token(source) == token;

	source->at += found;
	return found;
}

/* Keeps as much as fits. Escapes lose their backslash, which is enough for names. */
static bool read_string(struct byte_source *source, char *text, size_t size)
{
	size_t length = 0;
	bool escaped = false;

	if (!take(source, '"'))
		return false;
	while (!ends_line(byte_source_peek(source))) {
		int byte = byte_source_next(source);

		if (byte == '"' && !escaped) {
			text[length] = '\0';
			return true;
		}
		escaped = byte == '\\' && !escaped;
		if (!escaped && length + 1 < size)
			text[length++] = (char)byte;
	}
	return false;
}

/* A number, true, false or null. */
static bool read_word(struct byte_source *source, char *text, size_t size)
{
	size_t length = 0;

	for (int byte = peek_token(source);
	     !ends_line(byte) && byte != ',' && byte != '}' && byte != ']';
	     byte = byte_source_peek(source)) {
		if (length + 1 < size)
			text[length++] = (char)byte;
		source->at++;
	}
	text[length] = '\0';
	return length != 0;
}

static bool read_address(struct byte_source *source, uint64_t *address)
{
	char text[24];

	if (!read_string(source, text, sizeof(text)))
		return false;
	*address = strtoull(text, NULL, 16);
	return true;
}

static bool read_references(struct byte_source *source, struct address_list *references)
{
	if (!take(source, '['))
		return false;
	if (take(source, ']'))
		return true;
	do {
		if (!read_address(source, ARRAY_PUSH(*references)))
			return false;
	} while (take(source, ','));
	return take(source, ']');
}

static bool skip_value(struct byte_source *source)
{
	char unused[1];

	for (int depth = 0; depth < DEEPEST_VALUE;) {
		int byte = peek_token(source);

		if (ends_line(byte) || (byte == '"' && !read_string(source, unused, 1)))
			return false;
		if (!depth && (byte == ',' || byte == '}'))
			return true;
		source->at += byte != '"';
		depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
		if (depth < 0)
			return false;
	}
	return false;
}

static bool read_value(struct byte_source *source, const char *key, struct dump_line *line,
		       struct address_list *references)
{
	char word[24], *end;

	if (!strcmp(key, "address"))
		return read_address(source, &line->address);
	if (!strcmp(key, "type"))
		return read_string(source, line->type, sizeof(line->type));
	if (!strcmp(key, "class"))
		return read_address(source, &line->class_address);
	if (!strcmp(key, "references"))
		return read_references(source, references);
	if (!strcmp(key, "memsize")) {
		read_word(source, word, sizeof(word));
		line->memsize = strtoull(word, &end, 10);
		return end != word;
	}
	if (!strcmp(key, "superclass"))
		return read_address(source, &line->superclass_address);
	if (!strcmp(key, "imemo_type"))
		return read_string(source, line->imemo_type, sizeof(line->imemo_type));
	if (!strcmp(key, "struct"))
		return read_string(source, line->data_type, sizeof(line->data_type));
	if (!strcmp(key, "root"))
		return read_string(source, line->root, sizeof(line->root));
	if (!strcmp(key, "name"))
		return read_string(source, line->name, sizeof(line->name));
	line->singleton |= !strcmp(key, "singleton");
	return skip_value(source);
}

static bool read_members(struct byte_source *source, struct dump_line *line,
			 struct address_list *references)
{
	char key[16];

	if (!take(source, '{'))
		return false;
	do {
		if (!read_string(source, key, sizeof(key)) || !take(source, ':') ||
		    !read_value(source, key, line, references))
			return false;
	} while (take(source, ','));
	return take(source, '}');
}

enum dump_line_result dump_line_read(struct byte_source *source, struct dump_line *line,
				     struct address_list *references)
{
	int byte;

	while (take(source, '\n'))
		continue;
	if (peek_token(source) == EOF)
		return DUMP_LINE_NONE;
	*line = (struct dump_line){ 0 };
	if (read_members(source, line, references))
		return DUMP_LINE_READ;
	while (!ends_line(byte = byte_source_next(source)))
		continue;
	return byte == EOF ? DUMP_LINE_CUT : DUMP_LINE_BAD;
}
