#include "logs/xml_lines.h"

#include <ctype.h>
#include <expat.h>

#define ROOT "<log>"
/* Expat keeps every name that it has seen, and every open element, so it is started afresh. */
#define BYTES_BETWEEN_RESTARTS ((size_t)1 << 20)

static void start_element(void *self, const char *name, const char **attributes)
{
	struct xml_lines *xml = self;

	xml->text[0] = '\0';
	xml->handler.start(xml->handler.self, name, attributes);
}

static void end_element(void *self, const char *name)
{
	struct xml_lines *xml = self;

	xml->handler.end(xml->handler.self, name, xml->text);
}

static void add_text(void *self, const char *text, int length)
{
	struct xml_lines *xml = self;
	size_t used = strlen(xml->text);

	snprintf(xml->text + used, sizeof(xml->text) - used, "%.*s", length, text);
}

static void restart(struct xml_lines *xml)
{
	xml_lines_deinit(xml);
	/* Latin-1 has no invalid bytes, and all that we read is ASCII. */
	xml->parser = must(XML_ParserCreate("ISO-8859-1"));
	XML_Parse(xml->parser, ROOT, strlen(ROOT), false);
	XML_SetUserData(xml->parser, xml);
	XML_SetElementHandler(xml->parser, start_element, end_element);
	XML_SetCharacterDataHandler(xml->parser, add_text);
	xml->bytes_fed = 0;
}

static bool starts_tag(const char *at)
{
	return at[0] == '<' && (isalpha((unsigned char)at[1]) || at[1] == '/');
}

/* Wrapping loses the space after a tag's name or a value. Anywhere else it cuts a word. */
static bool lacks_space(const char *text)
{
	const char *tag = strrchr(text, '<');
	size_t quotes = 0;

	for (const char *at = tag; *at; at++)
		quotes += *at == '"';
	return quotes % 2 == 0 && (text[strlen(text) - 1] == '"' || !strchr(tag, ' '));
}

static bool ends_inside_tag(const char *text)
{
	return !strchr(strrchr(text, '<'), '>');
}

static enum xml_line parse(struct xml_lines *xml, const char *text)
{
	size_t length = strlen(text);

	if (!xml->parser || xml->bytes_fed > BYTES_BETWEEN_RESTARTS)
		restart(xml);
	xml->bytes_fed += length;
	if (XML_Parse(xml->parser, text, (int)length, false) == XML_STATUS_OK)
		return XML_LINE_TAKEN;
	xml_lines_deinit(xml);
	return XML_LINE_MALFORMED;
}

enum xml_line xml_lines_take(struct xml_lines *xml, struct line line)
{
	size_t used = starts_tag(line.text) ? 0 : strlen(xml->wrapped);
	const char *start = line.text;

	/* A declaration is passed over, and so is the program's output. */
	while (!used && (start = strchr(start, '<')) && !starts_tag(start))
		start++;
	if (!start)
		return XML_LINE_OTHER;
	if (used || ends_inside_tag(start)) {
		size_t room = sizeof(xml->wrapped) - used;
		const char *gap = used && lacks_space(xml->wrapped) ? " " : "";

		if ((size_t)snprintf(xml->wrapped + used, room, "%s%s", gap, start) < room &&
		    ends_inside_tag(xml->wrapped))
			return XML_LINE_TAKEN;
		start = xml->wrapped;
	}

	enum xml_line result = ends_inside_tag(start) ? XML_LINE_MALFORMED : parse(xml, start);
	xml->wrapped[0] = '\0';
	return result;
}

void xml_lines_deinit(struct xml_lines *xml)
{
	XML_ParserFree(TAKE(xml->parser));
}

const char *xml_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (!strcmp(attributes[0], name))
			return attributes[1];
	return "";
}
