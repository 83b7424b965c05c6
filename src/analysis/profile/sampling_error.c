#include "analysis/profile/sampling_error.h"

#include <math.h>

#define Z_95 1.96

double share_error(const struct amount *part, const struct amount *whole, enum weight_type type)
{
	double all = (double)amount_shown(whole, type);
	double share = (double)amount_shown(part, type) / all;
	double inside = part[type].squares, outside = fmax(0, whole[type].squares - inside);

	/* With all n samples in one part, the formula below gives 0. The rule of three gives 3 / n.
	 */
	if (share == 1)
		return fmin(1, 3 * inside / (all * all));
	return Z_95 * sqrt((1 - share) * (1 - share) * inside + share * share * outside) / all;
}

bool amounts_differ(const struct amount *a, const struct amount *b, enum weight_type type)
{
	return fabs((double)(amount_shown(a, type) - amount_shown(b, type))) >
	       Z_95 * sqrt(a[type].squares + b[type].squares);
}
