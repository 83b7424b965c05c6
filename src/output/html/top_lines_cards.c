/* The top lines and methods, as a card for each weight type. */
#include "base/text.h"
#include "output/html/markup.h"
#include "output/html/report_tabs.h"
#include "output/profile/profile.h"

/* The items that explain the tables follow those of the last weight type, and hold for all. */
static size_t legend_start(const struct section *section)
{
	size_t start = section->blocks.count;

	while (start && section->blocks.items[start - 1].type == BLOCK_ITEM &&
	       !text_starts_with(section->blocks.items[start - 1].text, "By "))
		start--;
	return start;
}

/* The section has a heading for each weight type that was sampled, in their order. */
void top_lines_cards_print(FILE *out, const struct report_view *view, const char *tab)
{
	CLEANUP(section_clear) struct section section = { 0 };

	profile_build(&section, view->summary, true);

	const struct block *blocks = section.blocks.items;
	size_t legend = legend_start(&section), end = 0;
	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT && end < legend; weight++) {
		const struct weight_description *type = &weight_types[weight];
		size_t start = end;

		if (type->is_native || !profile_total(summary_profile(view->summary), weight))
			continue;
		do
			end++;
		while (end < legend && blocks[end].type != BLOCK_HEADING);
		if (!text_equal(report_tab_of_weight(weight), tab))
			continue;
		fprintf(out, "<section id=\"top-%s\" data-weight=\"%s\">", type->name, type->name);
		markup_blocks(out, blocks + start, end - start, 2);
		fputs("<div class=\"quiet\">", out);
		markup_blocks(out, blocks + legend, section.blocks.count - legend, 2);
		fputs("</div></section>\n", out);
	}
}
