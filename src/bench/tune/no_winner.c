#include "bench/tune/no_winner.h"

#include "bench/tune/tuner.h"

char *why_no_trial(int64_t process_ns)
{
	double seconds = (double)process_ns / NS_PER_S;

	return must_format("The budget leaves no time to try a candidate. One process takes %.1f "
			   "s, so raise --budget to about %.0fs, or make each process shorter.",
			   seconds, ceil(PROCESSES_IN_A_BUDGET * seconds));
}

const char *why_no_winner(const struct tuning *tuning, double least_gain)
{
	bool too_few = false, better_but_large = false, stopped_early = false;
	size_t failed = 0;

	if (tuning->trials.count == 1)
		return "No known setting affects the causes of its collections.";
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
