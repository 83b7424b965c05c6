#include "output/html/page.h"

#include "base/json.h"
#include "output/html/markup.h"
#include "output/tune/tune.h"

static void print_settings(FILE *out, const struct tuning *tuning)
{
	markup_open_card(out, "settings", "Settings");
	fputs("<p>", out);
	markup_text(out, tuning->method->how_to_apply);
	fputs("</p><pre>", out);
	markup_text(out, tuning->trials.items[tuning->winner].settings);
	fputs("</pre></section>\n", out);
}

void tuning_print_page(FILE *out, const struct tuning *tuning)
{
	CLEANUP_FREE char *title = must_format("Tuning %s", tuning->benchmark);
	struct section section = { 0 };

	page_begin(out, title);
	fputs("<header>", out);
	tuning_build_summary(&section, tuning);
	markup_section(out, &section, 1);
	fputs("</header>\n<main>\n", out);
	if (tuning->proved)
		print_settings(out, tuning);
	tuning_build_notes(&section, tuning);
	markup_card(out, "notes", "Before you rely on these figures", &section);
	tuning_build_proof(&section, tuning);
	markup_card(out, "proof", "The proof", &section);
	if (tuning->trials.count > 1) {
		markup_open_card(out, "candidates", "Gain against memory");
		fputs("<div id=\"trade-off\"></div>", out);
		tuning_build_candidates(&section, tuning);
		markup_section(out, &section, 3);
		fputs("</section>\n", out);
	}
	fputs("</main>", out);
	page_end(out, json_pack("{so ss}", "tuning", tuning_json(tuning), "goal",
				tuning_goal_words(tuning)));
}
