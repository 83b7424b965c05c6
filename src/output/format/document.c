#include "output/format/document.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "output/format/markdown.h"

static bool stream_wants_colour(FILE *out)
{
	const char *no_colour = getenv("NO_COLOR");

	return isatty(fileno(out)) && !(no_colour && *no_colour) &&
	       !text_equal(getenv("TERM"), "dumb");
}

struct document document_on(FILE *out, bool markdown)
{
	return (struct document){ .out = out,
				  .markdown = markdown,
				  .colour = !markdown && stream_wants_colour(out) };
}

static void print_wrapped(FILE *out, char *text, const char *indent)
{
	size_t column = strlen(indent);
	char *rest;

	for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
		size_t width = text_width(word);

		if (column > strlen(indent) && column + 1 + width > DOCUMENT_WIDTH) {
			fprintf(out, "\n%s", indent);
			column = strlen(indent);
		}
		if (column > strlen(indent)) {
			fputc(' ', out);
			column++;
		}
		fputs(word, out);
		column += width;
	}
}

void document_begin_block(struct document *document, bool item)
{
	if (document->started && !(item && document->in_list))
		fputc('\n', document->out);
	document->started = true;
	document->in_list = item;
}

enum block { BLOCK_TITLE, BLOCK_PARAGRAPH, BLOCK_ITEM };

static void print_block(struct document *document, enum block block, const char *format,
			va_list args)
{
	CLEANUP_FREE char *raw = must_vformat(format, args);
	CLEANUP_FREE char *text = text_printable(raw);
	bool bold = block == BLOCK_TITLE && document->colour;

	document_begin_block(document, block == BLOCK_ITEM);
	fputs(block == BLOCK_ITEM ? "- " : bold ? TERMINAL_BOLD : "", document->out);
	if (document->markdown) {
		CLEANUP_FREE char *escaped = markdown_escaped(text);

		fprintf(document->out, "%s%s", block == BLOCK_TITLE ? "### " : "", escaped);
	} else {
		print_wrapped(document->out, text, block == BLOCK_ITEM ? "  " : "");
	}
	fputs(bold ? TERMINAL_PLAIN "\n" : "\n", document->out);
}

void document_title(struct document *document, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_block(document, BLOCK_TITLE, format, args);
	va_end(args);
}

void document_paragraph(struct document *document, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_block(document, BLOCK_PARAGRAPH, format, args);
	va_end(args);
}

void document_item(struct document *document, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_block(document, BLOCK_ITEM, format, args);
	va_end(args);
}

void sentence_add(char **sentence, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	CLEANUP_FREE char *piece = must_vformat(format, args);
	va_end(args);

	CLEANUP_FREE char *start = *sentence;
	*sentence = must_format("%s%s", start ? start : "", piece);
}
