/*
 * How far a share would move between two runs by the chance of sampling alone. Bursts of samples
 * are taken as independent, so the variance of a sum is the sum of the squares of their weights.
 */
#pragma once

#include "analysis/profile/profile.h"

/* Half the width of the 95% interval of part / whole. Both are arrays by weight type. */
double share_error(const struct amount *part, const struct amount *whole, enum weight_type type);

/* Whether two separate parts differ by more than chance would make them, at 95%. */
bool amounts_differ(const struct amount *a, const struct amount *b, enum weight_type type);
