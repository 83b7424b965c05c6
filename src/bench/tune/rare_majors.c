#include "bench/tune/rare_majors.h"

#include "compare/window_bias.h"

double rare_majors_allowance(const struct tuning *tuning, const struct results *results,
			     size_t side)
{
	struct window a = window_of(results, tuning->goal, tuning->clock, 0, 0);
	struct window b = window_of(results, tuning->goal, tuning->clock, 0, side);

	if (!(a.majors >= WINDOW_FEWEST_COLLECTIONS && b.majors < WINDOW_FEWEST_COLLECTIONS &&
	      fmin(a.minors, b.minors) >= WINDOW_FEWEST_COLLECTIONS))
		return NAN;

	/*
	 * A major does a minor's work, which grows with the heap, and marks the old objects, which
	 * are the same on both sides. That gives the cost of one that was not seen.
	 */
	double major_cost = fmax(b.major_cost, a.major_cost + fmax(0, b.minor_cost - a.minor_cost));
	double least_a = a.value - (a.major_cost + a.minor_cost) / a.iterations;
	double most_b = b.value + (major_cost + b.minor_cost) / b.iterations;

	return log(a.value / least_a) + log(most_b / b.value);
}

double rare_majors_bias(const struct tuning *tuning, const struct results *results, size_t side)
{
	struct window a = window_of(results, tuning->goal, tuning->clock, 0, 0);
	struct window b = window_of(results, tuning->goal, tuning->clock, 0, side);
	double allowance = rare_majors_allowance(tuning, results, side);

	return isnan(allowance) ? window_bias(tuning->goal, &a, &b) : allowance;
}
