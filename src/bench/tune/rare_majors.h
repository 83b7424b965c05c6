/*
 * window_bias.h treats all major collections as uncertain if either side has few. But making majors
 * rare is just what a good setting does. If the baseline has enough to give their rate, a tighter
 * bound holds: at worst the baseline had one collection of each kind too many, and the candidate
 * delayed one of each until just after its last iteration.
 */
#pragma once

#include "compare/tuning.h"

/*
 * By how much that worst case lowers the logarithm of the goal's ratio, for that side against the
 * first. NAN unless majors are rare on that side alone.
 */
double rare_majors_allowance(const struct tuning *tuning, const struct results *results,
			     size_t side);

/* The allowance where there is one, and otherwise window_bias. */
double rare_majors_bias(const struct tuning *tuning, const struct results *results, size_t side);
