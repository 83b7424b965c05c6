/* A comparison's page: its sections, and every iteration as data for the charts. */
#include "base/json.h"
#include "output/comparison/allocations.h"
#include "output/comparison/comparison.h"
#include "output/comparison/functions.h"
#include "output/html/html.h"
#include "output/html/markup.h"
#include "output/html/page.h"

static json_t *field_json(const struct run *run, size_t field)
{
	json_t *values = json_array();

	ARRAY_FOR_EACH(iteration, run->iterations)
		json_array_append_new(values, json_number(iteration->values[field]));
	return values;
}

static json_t *run_json(const struct comparison *comparison, const struct run *run)
{
	size_t clock = comparison->options.clock;
	json_t *object = json_object();

	json_put(object, "benchmark", json_count((int64_t)run->benchmark));
	json_put(object, "side", json_count((int64_t)run->side));
	json_put(object, "round", json_count(run->round));
	json_put(object, "warmup", json_count((int64_t)run->warmup));
	json_put(object, "time_ms", field_json(run, FIELD_TIME_MS + clock));
	json_put(object, "pause_ms", field_json(run, FIELD_PAUSE_MS + clock));
	return object;
}

/* The baseline comes first, as in the heading of each table. */
static char *title_of(const struct strings *sides)
{
	char *title = must_strdup(sides->count ? sides->items[0] : "Nothing was measured");

	for (size_t side = 1; side < sides->count; side++)
		sentence_add(&title, "%s%s", side == 1 ? " against " : ", ", sides->items[side]);
	return title;
}

/* Prints the card of the geometric means, or those of the benchmarks. */
static void print_cards(FILE *out, const struct comparison *comparison, bool means)
{
	const struct comparison_row *rows = comparison->rows.items;

	for (size_t done = 0; done < comparison->rows.count;) {
		CLEANUP(section_clear) struct section section = { 0 };
		size_t benchmark = rows[done].benchmark;

		done = (size_t)(comparison_build_benchmark(&section, comparison, &rows[done]) -
				rows);
		if (means != (benchmark == ALL_BENCHMARKS))
			continue;
		markup_open_card(out,
				 means ? "means" : label_format("benchmark-%zu", benchmark).text,
				 comparison_benchmark_name(comparison, benchmark));
		markup_section(out, &section, 3);
		if (!means)
			fprintf(out, "<div class=\"columns\" data-benchmark=\"%zu\"></div>",
				benchmark);
		fputs("</section>\n", out);
	}
}

void html_print_comparison(FILE *out, const struct comparison *comparison)
{
	const struct results *results = comparison->results;
	CLEANUP_FREE char *title = title_of(&results->sides);
	struct section section = { 0 };
	json_t *runs = json_array();

	page_begin(out, title);
	fputs("<header>", out);
	section_heading(&section, "%s", title);
	comparison_build_sides(&section, results);
	markup_section(out, &section, 1);
	fputs("</header>\n<main>\n", out);
	comparison_build_notes(&section, comparison);
	markup_card(out, "notes", "Before you rely on these figures", &section);
	print_cards(out, comparison, true);
	comparison_build_allocations(&section, results);
	markup_card(out, "allocations", "Allocations by line", &section);
	comparison_build_functions(&section, results, true);
	markup_card(out, "collector", "The collector's functions", &section);
	print_cards(out, comparison, false);
	fputs("</main>", out);
	ARRAY_FOR_EACH(run, results->runs)
		json_array_append_new(runs, run_json(comparison, run));
	page_end(out,
		 json_pack("{so so ss}", "runs", runs, "sides", json_texts(&results->sides),
			   "clock",
			   comparison->options.clock == CLOCK_KIND_CPU ? "CPU time" : "Wall time"));
}
