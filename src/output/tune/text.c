#include <stdlib.h>

#include "base/text.h"
#include "output/comparison/comparison.h"
#include "output/tune/tune.h"

#define MOST_FAILURES_SHOWN 3

const char *tuning_goal_words(const struct tuning *tuning)
{
	if (tuning->goal->field == FIELD_PAUSE_MS)
		return "pause time";
	return tuning->goal->field == FIELD_TIME_MS ? "time" : "p99 latency";
}

static const char *memory_words(const struct tuning *tuning)
{
	return tuning->memory->field == FIELD_RSS_BYTES ? "peak RSS" : "peak PSS";
}

static struct label ratio_label(double ratio)
{
	if (isinf(ratio))
		return label_format("infinite");
	return isnan(ratio) ? label_format(LABEL_UNKNOWN) : label_format("%.2f", ratio);
}

static struct label growth_label(double growth)
{
	return isnan(growth) ? label_format(LABEL_UNKNOWN) : label_format("%+.1f%%", 100 * growth);
}

static void build_conclusion(struct section *section, const struct tuning *tuning)
{
	if (!tuning->proved) {
		section_paragraph(section, "Nothing is recommended. %s", tuning->reason);
		return;
	}

	const struct ratio *gain = &tuning_proof_of(tuning, tuning->goal)->ratio;
	double growth = 1 / tuning_proof_of(tuning, tuning->memory)->ratio.value - 1;
	CLEANUP_FREE char *text = NULL;

	if (isfinite(gain->value))
		sentence_add(&text, "%.2f times less %s (95%% interval %s to %s)", gain->value,
			     tuning_goal_words(tuning), ratio_label(gain->low).text,
			     ratio_label(gain->high).text);
	else
		sentence_add(&text, "no %s at all", tuning_goal_words(tuning));
	section_paragraph(
		section, "Proved in %s: %s, for %.1f%% %s %s.",
		label_plural(tuning->proof.round_count, "fresh round", "fresh rounds").text, text,
		100 * fabs(growth), growth < 0 ? "less" : "more", memory_words(tuning));
	if (tuning->worst_case_gain > 0)
		section_paragraph(section,
				  "The settings make major collections so rare that the next one "
				  "may only have been delayed. Even if it is counted, and the "
				  "baseline is given one fewer, the gain is still %.2f times.",
				  tuning->worst_case_gain);
}

void tuning_build_summary(struct section *section, const struct tuning *tuning)
{
	CLEANUP_FREE char *window =
		tuning->iterations
			? must_format("Each process measures %zu iterations after %zu of "
				      "warm-up",
				      tuning->iterations, tuning->warmup)
			: must_strdup("Each process is measured as a whole");

	if (tuning->proof_iterations > tuning->iterations)
		sentence_add(&window, " (the proof measures %zu)", tuning->proof_iterations);
	section_heading(section, "Tuning %s for less %s, within %g%% more memory",
			tuning->benchmark, tuning_goal_words(tuning),
			100 * tuning->most_memory_growth);
	section_paragraph(
		section, "%s (%s). %s, on the %s clock%s. GC pauses are %s of the baseline's time.",
		tuning->command, tuning->runtime, window,
		tuning->clock == CLOCK_KIND_CPU ? "CPU" : "wall",
		tuning->clock == CLOCK_KIND_CPU && !tuning->goal->follows_clock
			? " (requests on the wall clock)"
			: "",
		label_percent(tuning->pause_share).text);
	build_conclusion(section, tuning);
}

static int compare_trials(const void *a, const void *b)
{
	const struct trial *one = *(const struct trial *const *)a;
	const struct trial *other = *(const struct trial *const *)b;
	double first = fmax(one->gain, 0), second = fmax(other->gain, 0);

	return (first < second) - (first > second) ?: (one > other) - (one < other);
}

const struct trial **tuning_ranking(const struct tuning *tuning)
{
	const struct trial **ranking = must_calloc(tuning->trials.count, sizeof(struct trial *));

	for (size_t i = 0; i < tuning->trials.count; i++)
		ranking[i] = &tuning->trials.items[i];
	qsort((void *)ranking, tuning->trials.count, sizeof(struct trial *), compare_trials);
	return ranking;
}

static const char *remark_on(const struct tuning *tuning, const struct trial *trial)
{
	static const char *const outcomes[] = { NULL, "memory", "too few GCs", "failed" };

	if (tuning->winner && trial == &tuning->trials.items[tuning->winner])
		return "chosen";
	return outcomes[trial->outcome];
}

/* Each setting has a line, so that the table fits a screen's width. */
static void add_trial(struct table *table, const struct tuning *tuning, const struct trial *trial)
{
	bool counted = trial->outcome != TRIAL_FAILED && !isnan(trial->collections);

	table_label(table, ratio_label(trial->gain));
	table_label(table, growth_label(trial->memory_growth));
	table_text(table, counted ? label_format("%.0f", trial->collections).text : NULL);
	table_text(table, counted ? label_format("%.0f", trial->majors).text : NULL);
	table_text(table, remark_on(tuning, trial))->tone =
		trial->outcome == TRIAL_MEASURED ? TONE_BETTER : TONE_FAINT;
	table_text(table, trial->choices.count ? trial->choices.items->spelled : "(baseline)");
	for (size_t i = 1; i < trial->choices.count; i++) {
		for (size_t column = 1; column < table_column_count(table); column++)
			table_text(table, NULL);
		table_cell(table, "+ %s", trial->choices.items[i].spelled);
	}
}

void tuning_build_candidates(struct section *section, const struct tuning *tuning)
{
	if (tuning->trials.count < 2)
		return;

	CLEANUP_FREE const struct trial **ranking = tuning_ranking(tuning);
	struct table table = table_with("rrrrll", "gain|memory|GCs|majors|remark|settings");

	table.uncut = true;
	for (size_t i = 0; i < tuning->trials.count; i++)
		add_trial(&table, tuning, ranking[i]);
	section_paragraph(
		section,
		"The candidates of the search, each measured in %s. These gains are only "
		"estimates:",
		label_plural((int64_t)tuning->trials.items->processes, "process", "processes")
			.text);
	section_table(section, &table);
}

void tuning_build_proof(struct section *section, const struct tuning *tuning)
{
	if (tuning->proof.round_count < 2)
		return;

	struct table table =
		table_with("lrrrrl", "metric|baseline|tuned|ratio|95% interval|verdict");
	ARRAY_FOR_EACH(row, tuning->comparison.rows) {
		table_text(&table, row->metric->label);
		table_label(&table, comparison_value_label(row->baseline.value));
		table_label(&table, comparison_value_label(row->candidate.value));
		table_label(&table, ratio_label(row->ratio.value));
		table_text(&table,
			   isnan(row->ratio.low)
				   ? NULL
				   : label_format("%s to %s", ratio_label(row->ratio.low).text,
						  ratio_label(row->ratio.high).text)
					     .text);
		table_text(&table,
			   row->too_few_collections ? "too few GCs" : verdict_name(row->verdict));
	}
	section_paragraph(section, "The chosen candidate against the baseline, in rounds that took "
				   "no part in the search:");
	section_table(section, &table);
}

void tuning_notes(const struct tuning *tuning, struct strings *notes)
{
	const struct comparison_row *time = tuning_proof_of(tuning, metric_named("time"));
	size_t failures = 0;

	if (tuning->proved && time && time->verdict == VERDICT_WORSE)
		results_remark(notes,
			       "These settings make the whole program %.1f%% slower. "
			       "--goal time looks for ones that do not.",
			       100 * (1 / time->ratio.value - 1));
	ARRAY_FOR_EACH(note, tuning->notes)
		results_remark(notes, "%s", *note);
	ARRAY_FOR_EACH(note, tuning->comparison.warnings)
		results_remark(notes, "%s", *note);
	ARRAY_FOR_EACH(note, tuning->proof.notes)
		results_remark(notes, "%s", *note);
	ARRAY_FOR_EACH(trial, tuning->trials)
		if (trial->failure && failures++ < MOST_FAILURES_SHOWN)
			results_remark(notes, "%s failed: %s", trial->settings, trial->failure);
}

void tuning_build_notes(struct section *section, const struct tuning *tuning)
{
	CLEANUP(strings_clear) struct strings notes = { 0 };

	tuning_notes(tuning, &notes);
	section_notes(section, &notes);
}

void tuning_print(struct document *document, const struct tuning *tuning)
{
	struct section section = { 0 };

	tuning_build_summary(&section, tuning);
	tuning_build_candidates(&section, tuning);
	tuning_build_proof(&section, tuning);
	tuning_build_notes(&section, tuning);
	if (tuning->proved)
		section_paragraph(&section, "%s", tuning->method->how_to_apply);
	document_print(document, &section);
	/* Never wrapped, so that it can be pasted. It holds no user text, and needs no escaping. */
	if (tuning->proved)
		fprintf(document->out, "\n    %s\n", tuning->trials.items[tuning->winner].settings);
}
