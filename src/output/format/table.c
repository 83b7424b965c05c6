#include "output/format/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

struct table table_with(const char *alignment, const char *headings)
{
	struct table table = { .alignment = alignment };

	while (headings) {
		size_t length = strcspn(headings, "|");

		table_cell(&table, "%.*s", (int)length, headings);
		headings = headings[length] ? headings + length + 1 : NULL;
	}
	return table;
}

void table_deinit(struct table *table)
{
	ARRAY_FOR_EACH(cell, table->cells)
		free(cell->text);
	free(table->cells.items);
}

struct cell *table_text(struct table *table, const char *text)
{
	size_t column = table->cells.count % table_column_count(table);
	struct cell *cell = ARRAY_PUSH(table->cells);

	cell->text = text_printable(text ?: "");
	cell->right_aligned = table->alignment[column] == 'r';
	return cell;
}

struct cell *table_label(struct table *table, struct label label)
{
	return table_text(table, strcmp(label.text, LABEL_UNKNOWN) ? label.text : NULL);
}

struct cell *table_cell(struct table *table, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	CLEANUP_FREE char *text = must_vformat(format, args);
	va_end(args);
	return table_text(table, text);
}

void table_bar(struct table *table, int64_t amount, int64_t most)
{
	struct cell *cell = table_text(table, NULL);

	cell->type = CELL_BAR;
	cell->bar.amount = amount;
	cell->bar.most = most;
}

size_t table_column_count(const struct table *table)
{
	return strlen(table->alignment);
}

size_t table_row_count(const struct table *table)
{
	return table->cells.count / table_column_count(table);
}

const struct cell *table_at(const struct table *table, size_t row, size_t column)
{
	return &table->cells.items[row * table_column_count(table) + column];
}
