#include <math.h>
#include <string.h>

#include "compare/window_bias.h"
#include "output/comparison/comparison.h"

const char *comparison_benchmark_name(const struct comparison *comparison, size_t benchmark)
{
	return benchmark == ALL_BENCHMARKS ? "geometric mean"
					   : comparison->results->benchmarks.items[benchmark];
}

const char *comparison_side_runtime(const struct results *results, size_t side)
{
	ARRAY_FOR_EACH(run, results->runs)
		if (run->side == side && run->description)
			return run->description;
	return NULL;
}

/* Rounds that had no sample also make a test unpaired, although the sides did alternate. */
static bool tests_unpaired_times(const struct comparison_row *row)
{
	return row->benchmark != ALL_BENCHMARKS && row->verdict != VERDICT_NONE && !row->paired &&
	       !row->rounds_left_out && strcmp(row->metric->unit, "ms") == 0;
}

static void explain_window(const struct comparison *comparison, const struct comparison_row *row,
			   struct strings *notes)
{
	const struct results *results = comparison->results;
	enum clock_kind clock = comparison->options.clock;
	struct window a = window_of(results, row->metric, clock, row->benchmark, 0);
	struct window b = window_of(results, row->metric, clock, row->benchmark, row->side);
	CLEANUP_FREE char *counts = NULL;

	if (isnan(a.majors + b.majors))
		counts = must_format("%.4g against %.4g collections", a.collections, b.collections);
	else
		counts = must_format(
			"%.4g against %.4g minor and %.4g against %.4g major collections", a.minors,
			b.minors, a.majors, b.majors);
	results_remark(notes,
		       "Too few collections for some verdicts on %s, %s against %s: the measured "
		       "iterations of a process hold %s. A collection that was only delayed would "
		       "look like one that was avoided, however many rounds run. Measure more "
		       "iterations with --bench.",
		       results->benchmarks.items[row->benchmark], results->sides.items[0],
		       results->sides.items[row->side], counts);
}

static void explain_zeros(const struct comparison *comparison, const struct comparison_row *row,
			  struct strings *notes)
{
	const char *benchmark = comparison_benchmark_name(comparison, row->benchmark);

	if (isinf(row->ratio.value))
		results_remark(notes, "Where the candidate's value is 0, there is no ratio.");
	else if (!isnan(row->ratio.p) && isnan(row->ratio.logarithm.value))
		results_remark(
			notes,
			"%s on %s is 0 in some rounds, so its ratio is that of the means, with "
			"Fieller's interval.",
			row->metric->label, benchmark);
}

static void explain_exact_repeats(const struct comparison *comparison, struct strings *notes)
{
	CLEANUP(strings_clear) struct strings labels = { 0 };
	CLEANUP_FREE char *list = NULL;
	bool unsettled = false;

	ARRAY_FOR_EACH(row, comparison->rows) {
		if (!row->repeated_exactly)
			continue;
		results_remark(&labels, "%s", row->metric->label);
		unsettled |= row->verdict == VERDICT_INCONCLUSIVE;
	}
	ARRAY_FOR_EACH(label, labels)
		sentence_add(&list, "%s%s", list ? ", " : "", *label);
	if (list)
		results_remark(
			notes,
			"Where an interval has no width (%s), the difference repeated exactly "
			"in every round, and p is from a sign test.%s",
			list,
			unsettled ? " For an \"exact repeat\", the column \"rounds\" gives the "
				    "number of rounds that a verdict needs."
				  : "");
}

static void explain_design(const struct comparison_row *row, struct strings *notes)
{
	if (tests_unpaired_times(row))
		results_remark(notes,
			       "If one side's runs all came before the other's, a change in the "
			       "machine's speed looks like a change in the program. Alternate the "
			       "runs, or use `pausewatch bench`.");
	if (row->side && row->rounds == 1 && !row->rounds_left_out)
		results_remark(notes,
			       "With only one process for each side, no verdict is possible: the "
			       "iterations "
			       "of one process are not independent samples. Repeat the runs.");
}

static void explain_row(const struct comparison *comparison, const struct comparison_row *row,
			struct strings *notes)
{
	const char *benchmark = comparison_benchmark_name(comparison, row->benchmark);

	if (comparison_row_seems_to_disagree(row))
		results_remark(
			notes,
			"* The interval excludes 1, but among %zu tests that happens too often "
			"by chance. Name the metrics that matter with --metric, or add rounds.",
			comparison->test_count);
	if (row->rounds && row->rounds_left_out)
		results_remark(notes,
			       "%s on %s is based on %zu of %zu rounds; the others had no sample.",
			       row->metric->label, benchmark, row->rounds,
			       row->rounds + row->rounds_left_out);
	if (row->too_few_collections && row->benchmark != ALL_BENCHMARKS)
		explain_window(comparison, row, notes);
	else if (row->too_few_collections)
		results_remark(notes,
			       "A geometric mean has no verdict where its benchmarks had too "
			       "few collections. Measure more iterations with --bench.");
	else if (row->side)
		explain_zeros(comparison, row, notes);
	explain_design(row, notes);
}

static void explain_columns(const struct comparison *comparison, struct strings *notes)
{
	bool any_doubt = false;

	if (comparison->results->sides.count < 2 || !comparison->rows.count)
		return;
	ARRAY_FOR_EACH(row, comparison->rows)
		any_doubt |= row->verdict == VERDICT_INCONCLUSIVE && !row->repeated_exactly;
	results_remark(notes, "A ratio is baseline / candidate, so above 1 is better.%s",
		       comparison->test_count > 1
			       ? " p is adjusted for the number of tests (Holm); "
				 "the interval is not."
			       : "");
	if (any_doubt)
		results_remark(notes,
			       "Where the verdict is inconclusive, \"hides\" is the largest change "
			       "that the interval allows, and \"rounds\" is about how many rounds "
			       "would prove the change seen (or one of 1%%, if that is larger).");
}

void comparison_notes(const struct comparison *comparison, struct strings *notes)
{
	strings_add_all(notes, comparison->warnings.items);
	strings_add_all(notes, comparison->results->notes.items);
	ARRAY_FOR_EACH(row, comparison->rows)
		explain_row(comparison, row, notes);
	explain_exact_repeats(comparison, notes);
	explain_columns(comparison, notes);
	strings_add_all(notes, comparison->results->methods.items);
}

/* A note's last clause is its reason or advice, which is the same whichever benchmark it names. */
static const char *last_clause(const char *note)
{
	const char *clause = note;

	for (const char *c = note; *c; c++)
		if (strchr(".:", *c) && c[1] == ' ')
			clause = c + 2;
	return clause;
}

static void add_merged(const struct strings *all, struct strings *notes)
{
	CLEANUP(strings_clear) struct strings clauses = { 0 };

	ARRAY_FOR_EACH(note, *all) {
		const char *clause = last_clause(*note);
		size_t count = 0;

		if (strings_find(&clauses, clause) < clauses.count)
			continue;
		strings_add(&clauses, clause);
		ARRAY_FOR_EACH(other, *all)
			count += !strcmp(last_clause(*other), clause);
		if (count == 1)
			strings_add(notes, *note);
		else
			results_remark(notes, "%s (And %zu more like this; see --details.)", *note,
				       count - 1);
	}
}

void comparison_brief_notes(const struct comparison *comparison, struct strings *notes)
{
	add_merged(&comparison->warnings, notes);
	add_merged(&comparison->results->notes, notes);
	ARRAY_FOR_EACH(row, comparison->rows)
		explain_design(row, notes);
}
