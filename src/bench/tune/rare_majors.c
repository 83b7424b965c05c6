#include "bench/tune/rare_majors.h"

#include "compare/window_bias.h"

double rare_majors_bias(const struct tuning *tuning, const struct results *results, size_t side)
{
	struct window a = window_of(results, tuning->goal, tuning->clock, 0, 0);
	struct window b = window_of(results, tuning->goal, tuning->clock, 0, side);
	double bias = window_bias(tuning->goal, &a, &b);

	if (!(a.majors >= WINDOW_FEWEST_COLLECTIONS && b.majors < WINDOW_FEWEST_COLLECTIONS &&
	      fmin(a.minors, b.minors) >= WINDOW_FEWEST_COLLECTIONS))
		return bias;

	/* A major that was not seen is taken to cost more by as much as a minor does. */
	double major_cost = fmax(b.major_cost, a.major_cost * fmax(1, b.minor_cost / a.minor_cost));
	double least_a = a.value - (a.major_cost + a.minor_cost) / a.iterations;
	double most_b = b.value + (major_cost + b.minor_cost) / b.iterations;

	return fmin(bias, log(a.value / least_a) + log(most_b / b.value));
}
