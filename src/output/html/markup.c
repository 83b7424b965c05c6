#include "output/html/markup.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

#define MOST_ROWS 200
/* The scale of a drawn ratio never goes past this, or its inverse. */
#define WIDEST_RATIO 8

static const char *const tone_classes[] = {
	[TONE_PLAIN] = "",
	[TONE_BETTER] = "better",
	[TONE_WORSE] = "worse",
	[TONE_FAINT] = "inconclusive",
};

void markup_text(FILE *out, const char *text)
{
	CLEANUP_FREE char *printable = text_printable(text);

	for (const char *c = printable; *c; c++) {
		if (strchr("&<>\"'", *c))
			fprintf(out, "&#%d;", *c);
		else
			putc(*c, out);
	}
}

static void print_element(FILE *out, const char *tag, const char *text)
{
	fprintf(out, "<%s>", tag);
	markup_text(out, text);
	fprintf(out, "</%s>", tag);
}

struct column {
	bool shown;
	double reach; /* If it has ratios: their log scale goes from 1 / reach to reach. Else 0. */
};

static void widen(double *reach, double ratio)
{
	if (isfinite(ratio) && ratio > 0)
		*reach = fmin(WIDEST_RATIO, fmax(*reach, 1.01 * fmax(ratio, 1 / ratio)));
}

static struct column survey_column(const struct table *table, size_t index)
{
	struct column column = { 0 };

	for (size_t row = 1; row < table_row_count(table); row++) {
		const struct cell *cell = table_at(table, row, index);

		column.shown |= *cell->text || cell->type != CELL_TEXT;
		if (cell->type != CELL_RATIO)
			continue;
		widen(&column.reach, 1.1);
		widen(&column.reach, cell->ratio.value);
		widen(&column.reach, cell->ratio.low);
		widen(&column.reach, cell->ratio.high);
	}
	return column;
}

/* In percent of the width. A ratio beyond the scale stops at its edge. */
static double place(double ratio, double reach)
{
	return fmin(100, fmax(0, 50 + 50 * log(ratio) / log(reach)));
}

static void print_ratio(FILE *out, const struct cell *cell, double reach)
{
	double low = cell->ratio.low, high = isnan(cell->ratio.high) ? INFINITY : cell->ratio.high;

	fputs("<div class=\"interval\" aria-hidden=\"true\"><span class=\"one\"></span>", out);
	if (isfinite(low)) {
		fprintf(out, "<span class=\"range\" style=\"left:%.2f%%;width:%.2f%%\"></span>",
			place(low, reach), place(high, reach) - place(low, reach));
		fputs(low < 1 / reach ? "<span class=\"below\"></span>" : "", out);
		fputs(high > reach ? "<span class=\"above\"></span>" : "", out);
	}
	fprintf(out, "<span class=\"ratio\" style=\"left:%.2f%%\"></span></div>",
		place(cell->ratio.value, reach));
}

static void print_scale(FILE *out, double reach)
{
	fprintf(out,
		"<div class=\"scale\"><span>%s× worse</span><span>1</span>"
		"<span>better %s×</span></div>",
		label_number(1 / reach).text, label_number(reach).text);
}

static void print_content(FILE *out, const struct cell *cell, double reach)
{
	switch (cell->type) {
	case CELL_TEXT:
		markup_text(out, cell->text);
		break;
	case CELL_BAR:
		if (cell->bar.amount > 0)
			fprintf(out, "<div class=\"bar\" style=\"width:%.2f%%\"></div>",
				100 * (double)cell->bar.amount / (double)cell->bar.most);
		break;
	case CELL_MOMENT:
		fprintf(out,
			"<button class=\"link\" title=\"Mark it on the chart\" "
			"data-start-ns=\"%" PRId64 "\" data-length-ns=\"%" PRId64 "\">",
			cell->moment.start_ns, cell->moment.wall_ns);
		markup_text(out, cell->text);
		fputs("</button>", out);
		break;
	case CELL_RATIO:
		print_ratio(out, cell, reach);
		break;
	}
}

static void print_row(FILE *out, const struct table *table, size_t row,
		      const struct column *columns)
{
	const char *tag = row ? "td" : "th";

	fputs("<tr>", out);
	for (size_t c = 0; c < table_column_count(table); c++) {
		const struct cell *cell = table_at(table, row, c);

		if (!columns[c].shown)
			continue;
		fprintf(out, "<%s class=\"%s%s%s\">", tag, cell->right_aligned ? "number " : "",
			cell->type == CELL_BAR ? "wide " : "", tone_classes[cell->tone]);
		if (!row && columns[c].reach)
			print_scale(out, columns[c].reach);
		else
			print_content(out, cell, columns[c].reach);
		fprintf(out, "</%s>", tag);
	}
	fputs("</tr>", out);
}

static void print_table(FILE *out, const struct table *table)
{
	size_t rows = table_row_count(table) - 1;
	CLEANUP_FREE struct column *columns =
		must_calloc(table_column_count(table), sizeof(*columns));

	for (size_t c = 0; c < table_column_count(table); c++)
		columns[c] = survey_column(table, c);
	fputs("<div class=\"scrolls\"><table><thead>", out);
	print_row(out, table, 0, columns);
	fputs("</thead><tbody>", out);
	for (size_t row = 1; row <= rows && row <= MOST_ROWS; row++)
		print_row(out, table, row, columns);
	fputs("</tbody></table></div>", out);
	if (rows > MOST_ROWS)
		fprintf(out, "<p class=\"quiet\">Left out: %s. The text format has them all.</p>",
			label_plural((int64_t)(rows - MOST_ROWS), "more row", "more rows").text);
}

static void print_block(FILE *out, const struct block *block, int heading_level)
{
	switch (block->type) {
	case BLOCK_HEADING:
		print_element(out, label_format("h%d", heading_level).text, block->text);
		break;
	case BLOCK_PARAGRAPH:
		print_element(out, "p", block->text);
		break;
	case BLOCK_ITEM:
	case BLOCK_NOTE:
		print_element(out, "li", block->text);
		break;
	case BLOCK_TABLE:
		print_table(out, &block->table);
		break;
	case BLOCK_TILE:
		fputs("<div class=\"tile\">", out);
		markup_text(out, block->text);
		print_element(out, "strong", block->value);
		print_element(out, "small", block->detail);
		fputs("</div>", out);
		break;
	}
}

void markup_blocks(FILE *out, const struct block *blocks, size_t count, int heading_level)
{
	/* Consecutive blocks of these types share one outer element. */
	static const struct {
		const char *open, *close;
	} groups[] = {
		[BLOCK_ITEM] = { "<ul>", "</ul>" },
		[BLOCK_NOTE] = { "<ul class=\"notes\">", "</ul>" },
		[BLOCK_TILE] = { "<div class=\"tiles\">", "</div>" },
	};

	for (size_t i = 0; i < count; i++) {
		enum block_type type = blocks[i].type;

		if (!i || blocks[i - 1].type != type)
			fputs(groups[type].open ?: "", out);
		print_block(out, &blocks[i], heading_level);
		if (i + 1 == count || blocks[i + 1].type != type)
			fputs(groups[type].close ?: "", out);
	}
}

void markup_section(FILE *out, struct section *section, int heading_level)
{
	markup_blocks(out, section->blocks.items, section->blocks.count, heading_level);
	section_clear(section);
}

void markup_open_card(FILE *out, const char *id, const char *title)
{
	fprintf(out, "<section id=\"%s\">", id);
	print_element(out, "h2", title);
}

void markup_card(FILE *out, const char *id, const char *title, struct section *section)
{
	if (!section->blocks.count)
		return;

	bool shows_title = title && section->blocks.items->type != BLOCK_HEADING;
	if (shows_title)
		markup_open_card(out, id, title);
	else
		fprintf(out, "<%s id=\"%s\">", title ? "section" : "div", id);
	markup_section(out, section, shows_title ? 3 : 2);
	fputs(title ? "</section>\n" : "</div>\n", out);
}
