/* A tuning for programs: JSON and CSV. */
#include "base/json.h"
#include "output/comparison/comparison.h"
#include "output/format/csv.h"
#include "output/tune/tune.h"

#define TUNING_FORMAT 1

static const char *const outcome_names[] = { "measured", "over_memory", "too_few_collections",
					     "failed" };

static json_t *settings_json(const struct trial *trial)
{
	json_t *settings = json_object();

	ARRAY_FOR_EACH(choice, trial->choices)
		json_put(settings, choice->name, json_text(choice->value));
	return settings;
}

static json_t *trial_json(const struct tuning *tuning, const struct trial *trial)
{
	json_t *object = json_object();

	json_put(object, "settings", settings_json(trial));
	json_put(object, "outcome", json_string(outcome_names[trial->outcome]));
	json_put(object, "chosen",
		 json_boolean(tuning->winner && trial == &tuning->trials.items[tuning->winner]));
	json_put(object, "processes", json_count((int64_t)trial->processes));
	json_put(object, "value_ms", json_number(trial->value));
	json_put(object, "gain", json_number(trial->gain));
	json_put(object, "memory_bytes", json_number(round(trial->memory_mib * MIB)));
	json_put(object, "memory_growth", json_number(trial->memory_growth));
	json_put(object, "collections", json_number(round(trial->collections)));
	json_put(object, "majors", json_number(round(trial->majors)));
	json_put(object, "failure", json_text(trial->failure));
	return object;
}

json_t *tuning_json(const struct tuning *tuning)
{
	const struct trial *best = &tuning->trials.items[tuning->proved ? tuning->winner : 0];
	CLEANUP_FREE const struct trial **ranking = tuning_ranking(tuning);
	CLEANUP(strings_clear) struct strings notes = { 0 };
	json_auto_t *proof =
		tuning->comparison.results ? comparison_json(&tuning->comparison) : NULL;
	json_t *root = json_object(), *candidates = json_array();

	for (size_t i = 0; i < tuning->trials.count; i++)
		json_array_append_new(candidates, trial_json(tuning, ranking[i]));
	tuning_notes(tuning, &notes);
	json_put(root, "format", json_integer(TUNING_FORMAT));
	json_put(root, "settings", settings_json(best));
	json_put(root, "settings_text", json_text(best->settings));
	json_put(root, "command", json_text(tuning->proved ? tuning->tuned_command : NULL));
	json_put(root, "reason", json_text(tuning->reason));
	json_put(root, "runtime", json_text(tuning->runtime));
	json_put(root, "goal", json_string(tuning->goal->name));
	json_put(root, "memory_metric", json_string(tuning->memory->name));
	json_put(root, "max_memory_growth", json_number(tuning->most_memory_growth));
	json_put(root, "clock", json_string(tuning->clock == CLOCK_KIND_CPU ? "cpu" : "wall"));
	json_put(root, "warmup", json_count((int64_t)tuning->warmup));
	json_put(root, "iterations", json_count((int64_t)tuning->iterations ?: UNMEASURED));
	json_put(root, "proof_iterations",
		 json_count((int64_t)tuning->proof_iterations ?: UNMEASURED));
	json_put(root, "pause_share", json_number(tuning->pause_share));
	json_put(root, "comparisons",
		 json_incref(json_object_get(proof, "comparisons")) ?: json_array());
	json_put(root, "worst_case_gain", json_number(tuning->worst_case_gain ?: NAN));
	json_put(root, "candidates", candidates);
	json_put(root, "notes", json_texts(&notes));
	return root;
}

void tuning_print_csv(FILE *out, const struct tuning *tuning)
{
	static const char *const headings[] = { "settings", "outcome",       "recommended",
						"gain",     "memory_growth", "collections",
						"majors" };
	CLEANUP_FREE const struct trial **ranking = tuning_ranking(tuning);
	struct csv csv = { .out = out };

	for (size_t i = 0; i < ARRAY_SIZE(headings); i++)
		csv_text(&csv, headings[i]);
	csv_end_row(&csv);
	for (size_t i = 0; i < tuning->trials.count; i++) {
		const struct trial *trial = ranking[i];

		csv_text(&csv, trial->settings);
		csv_text(&csv, outcome_names[trial->outcome]);
		csv_count(&csv, tuning->proved && trial == &tuning->trials.items[tuning->winner]);
		csv_number(&csv, trial->gain);
		csv_number(&csv, trial->memory_growth);
		csv_number(&csv, round(trial->collections));
		csv_number(&csv, round(trial->majors));
		csv_end_row(&csv);
	}
}
