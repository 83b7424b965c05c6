#include "bench/tune/no_winner.h"

const char *why_no_winner(const struct tuning *tuning, double least_gain, bool out_of_time)
{
	bool too_few = false, better_but_large = false, stopped_early = false;
	size_t failed = 0;

	if (tuning->trials.count == 1)
		return out_of_time
			       ? "The budget leaves no time to try a candidate; raise --budget to "
				 "ten times what one process takes, or make each process shorter."
			       : "No known setting affects the causes of its collections.";
	ARRAY_FOR_EACH(trial, tuning->trials) {
		failed += trial->outcome == TRIAL_FAILED;
		too_few |= trial->outcome == TRIAL_TOO_FEW_COLLECTIONS;
		better_but_large |= trial->outcome == TRIAL_OVER_MEMORY && trial->gain > least_gain;
		stopped_early |= trial->outcome == TRIAL_OVER_MEMORY && isnan(trial->gain);
	}
	if (failed == tuning->trials.count - 1)
		return "Every candidate failed.";
	if (too_few)
		return "The candidates that did better had too few collections to judge; raise "
		       "--budget or --bench.";
	if (better_but_large)
		return "The candidates that did better took more memory than --max-memory allows.";
	return stopped_early ? "No candidate within --max-memory did clearly better."
			     : "No candidate did clearly better than the baseline.";
}
