#include "analysis/profile/sampling_error.h"

#include <math.h>

#define Z_95 1.96

static double variance(const struct amount *amounts, enum weight_type type)
{
	return weight_types[type].counts_samples ? (double)amounts[type].samples
						 : amounts[type].squares;
}

double share_error(const struct amount *part, const struct amount *whole, enum weight_type type)
{
	double all = (double)amount_shown(whole, type);
	double share = (double)amount_shown(part, type) / all;
	double inside = variance(part, type), outside = fmax(0, variance(whole, type) - inside);

	return Z_95 * sqrt((1 - share) * (1 - share) * inside + share * share * outside) / all;
}

bool amounts_differ(const struct amount *a, const struct amount *b, enum weight_type type)
{
	return fabs((double)(amount_shown(a, type) - amount_shown(b, type))) >
	       Z_95 * sqrt(variance(a, type) + variance(b, type));
}
