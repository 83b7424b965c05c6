/*
 * window_bias.h puts all majors in doubt if either side has few. But to make majors rare is what a
 * good setting does. Where the baseline's rate is known, a closer bound holds: at worst the
 * baseline had one collection of each kind too many, and the candidate put one of each off until
 * just after its last iteration.
 */
#pragma once

#include "compare/tuning.h"

/* As window_bias, for the goal of that side against the first. */
double rare_majors_bias(const struct tuning *tuning, const struct results *results, size_t side);
