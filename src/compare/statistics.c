#include "compare/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "wire/hash.h"

#define LEVEL 0.05

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), evaluated backwards. */
static double beta_fraction(double a, double b, double x)
{
	double tail = 0;

	for (int term = 2 * (40 + (int)(4 * sqrt(fmax(a, b)))); term > 0; term--) {
		int half = term / 2;
		double m = half;
		double factor = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);

		tail = factor * x / ((a + term - 1) * (a + term)) / (1 + tail);
	}
	return 1 / (1 + tail);
}

/* Both x and 1 - x are given, so that neither loses digits. */
static double incomplete_beta(double a, double b, double x, double rest)
{
	double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(rest));

	if (x < (a + 1) / (a + b + 2))
		return front * beta_fraction(a, b, x) / a;
	return 1 - front * beta_fraction(b, a, rest) / b;
}

double student_p(double t, double freedom)
{
	if (isnan(t) || !(freedom > 0) || isinf(freedom))
		return NAN;
	if (isinf(t * t))
		return 0;
	return incomplete_beta(freedom / 2, 0.5, freedom / (freedom + t * t),
			       t * t / (freedom + t * t));
}

static double search_critical(double p, double freedom)
{
	double low = 0, high = 2;

	while (student_p(high, freedom) > p)
		high *= 2;
	while (high - low > high * 1e-11) {
		double middle = (low + high) / 2;

		*(student_p(middle, freedom) > p ? &low : &high) = middle;
	}
	return high;
}

/* Results are cached, since a table and samples_needed ask for the same few many times. */
double student_critical(double p, double freedom)
{
	static struct {
		double p, freedom, critical;
	} known[1024];

	if (!(freedom > 0) || !(p > 0))
		return NAN;

	uint64_t hash = hash_word(HASH_SEED, (uint64_t)(fmin(p, 1) * 1e15));
	size_t place = hash_word(hash, (uint64_t)fmin(freedom * 1e3, 1e15)) % ARRAY_SIZE(known);
	if (known[place].p != p || known[place].freedom != freedom) {
		known[place].p = p;
		known[place].freedom = freedom;
		known[place].critical = search_critical(p, freedom);
	}
	return known[place].critical;
}

void moments_add(struct moments *moments, double value)
{
	double distance = value - moments->mean;

	moments->count++;
	moments->mean += distance / moments->count;
	moments->squares += distance * (value - moments->mean);
}

static double moments_variance(const struct moments *moments)
{
	return moments->count > 1 ? moments->squares / (moments->count - 1) : NAN;
}

struct estimate estimate_mean(const struct moments *moments)
{
	return (struct estimate){ moments->count ? moments->mean : NAN,
				  sqrt(moments_variance(moments) / moments->count),
				  moments->count - 1 };
}

struct estimate estimate_sum(const struct estimate *parts, size_t count)
{
	double value = 0, variance = 0, weights = 0, least_freedom = INFINITY;

	for (size_t i = 0; i < count; i++) {
		value += parts[i].value;
		variance += pow(parts[i].error, 2);
		weights += pow(parts[i].error, 4) / parts[i].freedom;
		least_freedom = fmin(least_freedom, parts[i].freedom);
	}
	return (struct estimate){ value, sqrt(variance),
				  weights > 0 ? variance * variance / weights : least_freedom };
}

/*
 * If all values are equal, a t-test is undefined. But whole-number counts can agree by luck, so a
 * sign test is used: p is the chance that all differences have the same sign by accident.
 */
double estimate_p(struct estimate estimate)
{
	if (estimate.error == 0)
		return estimate.value == 0 ? 1 : exp2(-estimate.freedom);
	return student_p(estimate.value / estimate.error, estimate.freedom);
}

double estimate_margin(struct estimate estimate)
{
	return student_critical(LEVEL, estimate.freedom) * estimate.error;
}

struct ratio ratio_from_logarithm(struct estimate logarithm)
{
	double margin = estimate_margin(logarithm);

	return (struct ratio){ .value = exp(logarithm.value),
			       .low = exp(logarithm.value - margin),
			       .high = exp(logarithm.value + margin),
			       .p = estimate_p(logarithm),
			       .logarithm = logarithm };
}

struct samples {
	struct moments a, b;
	struct estimate difference;
};

static struct samples describe(const double *a, size_t a_count, const double *b, size_t b_count,
			       bool paired, bool logarithms)
{
	struct samples samples = { 0 };
	struct moments differences = { 0 };

	for (size_t i = 0; i < a_count; i++)
		moments_add(&samples.a, logarithms ? log(a[i]) : a[i]);
	for (size_t i = 0; i < b_count; i++) {
		moments_add(&samples.b, logarithms ? log(b[i]) : b[i]);
		if (paired)
			moments_add(&differences, logarithms ? log(a[i] / b[i]) : a[i] - b[i]);
	}

	struct estimate means[] = { estimate_mean(&samples.a), estimate_mean(&samples.b) };
	means[1].value = -means[1].value;
	samples.difference = paired ? estimate_mean(&differences) : estimate_sum(means, 2);
	/* If neither side varies at all, the sign test counts each process, not each pair. */
	if (samples.a.squares == 0 && samples.b.squares == 0 && a_count > 1 && b_count > 1)
		samples.difference.freedom = (double)(a_count + b_count - 1);
	return samples;
}

/* The interval holds each r for which the mean of a - r * b does not differ from 0. */
static struct ratio fieller(const struct samples *samples, bool paired)
{
	double a = samples->a.mean, b = samples->b.mean;
	double a_variance = pow(estimate_mean(&samples->a).error, 2);
	double b_variance = pow(estimate_mean(&samples->b).error, 2);
	double covariance =
		paired ? (a_variance + b_variance - pow(samples->difference.error, 2)) / 2 : 0;
	double t2 = pow(student_critical(LEVEL, samples->difference.freedom), 2);
	double square = b * b - t2 * b_variance, linear = a * b - t2 * covariance;
	double constant = a * a - t2 * a_variance;
	double root = sqrt(fmax(0, linear * linear - square * constant));
	struct ratio ratio = { .value = a / b,
			       .low = constant > 0 ? constant / (linear + root) : 0,
			       .high = square > 0 ? (linear + root) / square : INFINITY,
			       .p = a || b ? estimate_p(samples->difference) : NAN,
			       .logarithm = { NAN, NAN, NAN } };

	if (isnan(ratio.p))
		ratio.low = ratio.high = NAN;
	return ratio;
}

struct ratio ratio_estimate(const double *a, size_t a_count, const double *b, size_t b_count,
			    bool paired)
{
	bool positive = true;

	for (size_t i = 0; i < a_count + b_count; i++)
		positive &= (i < a_count ? a[i] : b[i - a_count]) > 0;

	struct samples samples = describe(a, a_count, b, b_count, paired, positive);
	if (positive || !a_count || !b_count)
		return ratio_from_logarithm(samples.difference);
	return fieller(&samples, paired);
}

static int by_value(const void *left, const void *right)
{
	double a = **(double *const *)left, b = **(double *const *)right;

	return (a > b) - (a < b);
}

void holm_adjust(double *p, size_t count)
{
	CLEANUP_FREE double **order = must_calloc(count, sizeof(*order));
	size_t tests = 0;
	double largest = 0;

	for (size_t i = 0; i < count; i++)
		if (!isnan(p[i]))
			order[tests++] = &p[i];
	qsort(order, tests, sizeof(*order), by_value);
	for (size_t i = 0; i < tests; i++)
		*order[i] = largest = fmax(largest, fmin(1, *order[i] * (double)(tests - i)));
}

long samples_needed(double deviation, double effect, double level, long most)
{
	const double two_sided_for_80_percent = 0.4;
	long low = 1, high = most;

	while (high - low > 1) {
		long count = (low + high) / 2;
		double freedom = (double)count - 1;
		double t = student_critical(level, freedom) +
			   student_critical(two_sided_for_80_percent, freedom);

		*(t * deviation / sqrt((double)count) <= effect ? &high : &low) = count;
	}
	return high;
}
