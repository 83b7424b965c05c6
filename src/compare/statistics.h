/* Student's t and what is built on it. What cannot be computed is NAN. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The two-sided p-value of t, with `freedom` degrees of freedom. */
double student_p(double t, double freedom);
/* The inverse: the critical value of t for a two-sided p. */
double student_critical(double p, double freedom);

/* Values seen so far. Starts zeroed. */
struct moments {
	double count, mean, squares; /* The sum of squared distances from the mean. */
};

void moments_add(struct moments *moments, double value);

/* A mean or a difference of means, with its standard error. */
struct estimate {
	double value, error, freedom;
};

struct estimate estimate_mean(const struct moments *moments);
/* The sum of independent estimates, with Welch and Satterthwaite's degrees of freedom. */
struct estimate estimate_sum(const struct estimate *parts, size_t count);
double estimate_p(struct estimate estimate);
/* Half the width of the 95% interval. */
double estimate_margin(struct estimate estimate);

struct ratio {
	double value, low, high; /* With its 95% interval; high is INFINITY where it has no end. */
	double p;
	struct estimate logarithm; /* NAN where a zero left no logarithm. */
};

/*
 * a / b, from independent samples of each; if paired, the counts are equal and a[i] goes with b[i].
 * It is the geometric mean with a t interval, or, if any value is 0, the ratio of the arithmetic
 * means with Fieller's interval.
 */
struct ratio ratio_estimate(const double *a, size_t a_count, const double *b, size_t b_count,
			    bool paired);
struct ratio ratio_from_logarithm(struct estimate logarithm);

/* Holm's correction, in place. A NAN is not a test, and stays as it is. */
void holm_adjust(double *p, size_t count);

/* The sample size for 80% power to detect the effect at this level; at most `most`. */
long samples_needed(double deviation, double effect, double level, long most);
