#include "compare/tuning.h"

#include <stdlib.h>

const struct comparison_row *tuning_proof_of(const struct tuning *tuning,
					     const struct metric *metric)
{
	ARRAY_FOR_EACH(row, tuning->comparison.rows)
		if (row->metric == metric)
			return row;
	return NULL;
}

void tuning_deinit(struct tuning *tuning)
{
	ARRAY_FOR_EACH(trial, tuning->trials) {
		choices_deinit(&trial->choices);
		free(trial->settings);
		free(trial->failure);
	}
	free(tuning->trials.items);
	free(tuning->command);
	free(tuning->benchmark);
	free(tuning->runtime);
	free(tuning->tuned_command);
	free(tuning->reason);
	comparison_deinit(&tuning->comparison);
	results_deinit(&tuning->proof);
	strings_clear(&tuning->notes);
}
