/* What `tune` tried, and what it proved. */
#pragma once

#include "compare/comparison.h"
#include "runtimes/tuning.h"

/* With fewer majors in a process's measured iterations, their part of the cost is a guess. */
#define TUNING_SEVERAL_MAJORS 3

enum trial_outcome {
	TRIAL_MEASURED,
	TRIAL_OVER_MEMORY,
	TRIAL_TOO_FEW_COLLECTIONS,
	TRIAL_FAILED,
};

/* One candidate in the search. Its figures are medians of a few processes, and prove nothing. */
struct trial {
	struct choices choices;
	char *settings; /* All of them on one line; empty for the baseline. */
	enum trial_outcome outcome;
	char *failure;
	size_t processes;
	/* Only the memory is known of one that was stopped early for taking too much. */
	double value, memory_mib, collections, majors;
	double gain; /* The baseline's value over this one. */
	double memory_growth; /* 0.1 for 10% more than the baseline. */
};

/* Starts zeroed. */
struct tuning {
	char *command, *benchmark, *runtime; /* The runtime is NULL until the baseline has run. */
	const struct tuning_method *method;
	const struct metric *goal, *memory;
	enum clock_kind clock;
	double most_memory_growth;
	size_t warmup, iterations; /* No iterations means whole processes. */
	size_t proof_iterations; /* It may have more than the search. */
	double pause_share; /* Of the baseline's time. */
	ARRAY(struct trial) trials; /* The first is the baseline. */
	size_t winner; /* Of the search; 0 if there is none. */
	char *tuned_command;
	struct results proof;
	struct comparison comparison; /* Of the proof. */
	bool proved;
	/* The proof's gain after the allowance for majors that became rare; 0 if none was made. */
	double worst_case_gain;
	char *reason; /* Why nothing is recommended, as a sentence. */
	struct strings notes;
};

/* NULL if the proof has none. */
const struct comparison_row *tuning_proof_of(const struct tuning *tuning,
					     const struct metric *metric);
void tuning_deinit(struct tuning *tuning);
