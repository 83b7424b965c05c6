#include "output/format/section.h"

#include <stdlib.h>

#include "base/text.h"

void section_clear(struct section *section)
{
	ARRAY_FOR_EACH(block, section->blocks) {
		free(block->text);
		free(block->value);
		free(block->detail);
		table_deinit(&block->table);
	}
	free(section->blocks.items);
	*section = (struct section){ 0 };
}

static char *printable(const char *format, va_list args)
{
	CLEANUP_FREE char *raw = must_vformat(format, args);

	return text_printable(raw);
}

void section_heading(struct section *section, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	*ARRAY_PUSH(section->blocks) =
		(struct block){ .type = BLOCK_HEADING, .text = printable(format, args) };
	va_end(args);
}

void section_paragraph(struct section *section, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	*ARRAY_PUSH(section->blocks) =
		(struct block){ .type = BLOCK_PARAGRAPH, .text = printable(format, args) };
	va_end(args);
}

void section_item(struct section *section, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	*ARRAY_PUSH(section->blocks) =
		(struct block){ .type = BLOCK_ITEM, .text = printable(format, args) };
	va_end(args);
}

void section_note(struct section *section, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	*ARRAY_PUSH(section->blocks) =
		(struct block){ .type = BLOCK_NOTE, .text = printable(format, args) };
	va_end(args);
}

void section_notes(struct section *section, const struct strings *notes)
{
	ARRAY_FOR_EACH(note, *notes)
		section_note(section, "%s", *note);
}

void section_table(struct section *section, struct table *table)
{
	if (table_row_count(table) > 1)
		*ARRAY_PUSH(section->blocks) =
			(struct block){ .type = BLOCK_TABLE, .table = *table };
	else
		table_deinit(table);
	*table = (struct table){ 0 };
}

void section_tile(struct section *section, const char *name, const char *value, const char *format,
		  ...)
{
	va_list args;

	va_start(args, format);
	*ARRAY_PUSH(section->blocks) = (struct block){ .type = BLOCK_TILE,
						       .text = text_printable(name),
						       .value = text_printable(value),
						       .detail = printable(format, args) };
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
