#include "output/format/document.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "output/format/markdown.h"
#include "output/format/table_text.h"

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

static void print_wrapped(FILE *out, const char *sentences, const char *indent)
{
	CLEANUP_FREE char *text = must_strdup(sentences);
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

static void print_sentences(const struct document *document, const struct block *block)
{
	bool bold = block->type == BLOCK_HEADING && document->colour;
	bool listed = block_is_listed(block);

	fputs(listed ? "- " : bold ? TERMINAL_BOLD : "", document->out);
	if (document->markdown) {
		CLEANUP_FREE char *escaped = markdown_escaped(block->text);

		fprintf(document->out, "%s%s", block->type == BLOCK_HEADING ? "### " : "", escaped);
	} else {
		print_wrapped(document->out, block->text, listed ? "  " : "");
	}
	fputs(bold ? TERMINAL_PLAIN "\n" : "\n", document->out);
}

void document_print(struct document *document, struct section *section)
{
	ARRAY_FOR_EACH(block, section->blocks) {
		if (block->type == BLOCK_TILE)
			continue;
		if (document->started && !(block_is_listed(block) && block->type == document->last))
			fputc('\n', document->out);
		document->started = true;
		document->last = block->type;
		if (block->type == BLOCK_TABLE)
			table_print(document, &block->table);
		else
			print_sentences(document, block);
	}
	section_clear(section);
}
