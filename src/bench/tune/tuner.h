/* What the steps of `tune` share. */
#pragma once

#include "bench/tune/tune.h"

/* The baseline, six candidates, and a proof of the fewest rounds, with a little to spare. */
#define PROCESSES_IN_A_BUDGET 15

struct tuner {
	const struct tune_options *options;
	struct tuning *tuning;
	struct side_shared shared;
	struct benchmark benchmark; /* With the iterations chosen for the baseline. */
	struct observation baseline;
	struct results screening; /* A side for each trial. */
	uint64_t random;
	int64_t start_ns, end_ns;
	int64_t deadline_ns; /* Once it has passed, every turn of the current step fails. */
	bool overdue; /* That deadline ended the step. */
	int64_t process_ns; /* What one process is expected to take, on the machine as it is now. */
	int64_t window_ns; /* The part of that in the measured iterations. */
	int64_t baseline_ns, baseline_window_ns; /* The same two for the baseline alone. */
	bool window_is_short; /* The budget ended the baseline before it had enough collections. */
	/* A process whose RSS passes this during warm-up is not measured. 0 for no limit. */
	double rss_limit_bytes;
	char *step;
	int64_t step_number;
};

/* Names the step for the progress line, and resets deadline_ns to the end of the budget. */
PRINTF_LIKE(2)
void tuner_begin_step(struct tuner *tuner, const char *format, ...);
/* The `on_tick` of its processes. */
void tuner_tick(void *context);
/* What a round of the proof is expected to take. The baseline can be far slower than a candidate.
 */
int64_t tuner_round_ns(const struct tuner *tuner);

/* The time left for the search. The proof keeps its fewest rounds, and one process to spare. */
int64_t tuner_time_to_search_ns(const struct tuner *tuner);

/* The signal by which the user ended it, or 0. */
int tuner_interruption(const struct tuner *tuner);

/*
 * Measures one process, and adds its run to tuner->screening as that of the last trial. The first
 * process also settles the iterations. *seen is filled in only on success.
 */
[[nodiscard]] struct error *tuner_measure(struct tuner *tuner, const struct side *side,
					  struct observation *seen);

/* The user's side with those settings. Call side_deinit on it. */
struct side tuner_side_with(const struct tuner *tuner, const struct choices *choices);

/* Adds trials, and sets the winner or else the reason. The baseline's trial has one process. */
void tuner_search(struct tuner *tuner);
/* Sets `proved`, or else the reason. */
void tuner_prove(struct tuner *tuner);
