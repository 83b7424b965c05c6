/*
 * XML as a log has it: cut anywhere, never closed, and with the program's own output between its
 * lines. After an error, reading starts afresh at the next line, so handlers cannot rely on every
 * element being closed. There is no DTD, and so no entity to expand.
 */
#pragma once

#include "logs/log.h"

#define XML_TEXT_SIZE 256
#define XML_LONGEST_WRAPPED_LINE 2048

struct xml_handler {
	void (*start)(void *self, const char *name, const char **attributes);
	/* The text is the start of what the element held. */
	void (*end)(void *self, const char *name, const char *text);
	void *self;
};

/* Starts zeroed, but for the handler. */
struct xml_lines {
	struct xml_handler handler;
	struct XML_ParserStruct *parser;
	size_t bytes_fed;
	char wrapped[XML_LONGEST_WRAPPED_LINE]; /* A line that ends inside a tag, so far. */
	char text[XML_TEXT_SIZE];
};

enum xml_line { XML_LINE_TAKEN, XML_LINE_MALFORMED, XML_LINE_OTHER };

enum xml_line xml_lines_take(struct xml_lines *xml, struct line line);
void xml_lines_deinit(struct xml_lines *xml);

/* "" if there is none. */
const char *xml_attribute(const char **attributes, const char *name);
