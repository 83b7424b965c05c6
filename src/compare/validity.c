#include "compare/validity.h"

#include <math.h>

#include "compare/metrics.h"
#include "compare/statistics.h"

#define DRIFT_LEVEL 0.01
#define DRIFT_WORTH_TELLING 0.02
#define DRIFT_PLAIN_TO_SEE 0.25
#define WALL_TO_CPU_WORTH_TELLING 1.5
/* Starting a process takes a few milliseconds that are on no CPU clock of its own. */
#define WAIT_MS_WORTH_TELLING 20

/*
 * The log ratio of the later half to the earlier. GC time is left out, since a major collection in
 * one half would look like drift.
 */
static double drift_of(const struct run *run)
{
	size_t end = run->iterations.count, half = (end - run->warmup) / 2;
	bool knows_gc = !isnan(run_mean(run, FIELD_WITHOUT_GC_MS, run->warmup, end));
	size_t field = knows_gc ? FIELD_WITHOUT_GC_MS : FIELD_TIME_MS;

	if (half < 2)
		return NAN;
	return log(run_mean(run, field, end - half, end) /
		   run_mean(run, field, run->warmup, run->warmup + half));
}

static void look_for_drift(const struct results *results, size_t benchmark, size_t side,
			   struct strings *warnings)
{
	struct moments drifts = { 0 };
	size_t plain = 0;

	ARRAY_FOR_EACH(run, results->runs) {
		double drift =
			run->benchmark == benchmark && run->side == side ? drift_of(run) : NAN;

		if (isfinite(drift))
			moments_add(&drifts, drift);
		plain += fabs(drift) > DRIFT_PLAIN_TO_SEE;
	}
	bool in_every_round =
		plain == (size_t)drifts.count && fabs(drifts.mean) > DRIFT_PLAIN_TO_SEE;
	if (in_every_round || (fabs(drifts.mean) > DRIFT_WORTH_TELLING &&
			       estimate_p(estimate_mean(&drifts)) < DRIFT_LEVEL))
		results_remark(
			warnings,
			"%s is still drifting on %s after warm-up: its later iterations take "
			"%.1f%% %s time than its earlier ones. Raise --warmup.",
			results->sides.items[side], results->benchmarks.items[benchmark],
			100 * fabs(expm1(drifts.mean)), drifts.mean > 0 ? "more" : "less");
}

/* A side's wall time over its CPU time; 0 if that is unknown or the wait is short. */
static double wall_to_cpu(const struct results *results, size_t benchmark, size_t side)
{
	struct moments wall = { 0 }, cpu = { 0 };

	ARRAY_FOR_EACH(run, results->runs) {
		if (run->benchmark != benchmark || run->side != side ||
		    !(run_measured_sum(run, FIELD_TIME_CPU_MS) > 0))
			continue;
		moments_add(&wall, run_measured_sum(run, FIELD_TIME_MS));
		moments_add(&cpu, run_measured_sum(run, FIELD_TIME_CPU_MS));
	}
	return wall.mean - cpu.mean >= WAIT_MS_WORTH_TELLING ? wall.mean / cpu.mean : 0;
}

static const char *advice_on_waiting(const struct results *results, enum clock_kind clock)
{
	/* Requests are timed on the wall clock, whatever --clock says. */
	ARRAY_FOR_EACH(run, results->runs)
		if (run->is_server)
			return "If it was busy, request times are too long: repeat on a quiet one.";
	return clock == CLOCK_KIND_CPU
		       ? "The table leaves that time out."
		       : "If it was busy, repeat on a quiet one, or use --clock cpu.";
}

static void look_for_waiting(const struct results *results, enum clock_kind clock,
			     struct strings *warnings)
{
	size_t worst_benchmark = 0, worst_side = 0, waiting = 0;
	double worst = 0;

	for (size_t benchmark = 0; benchmark < results->benchmarks.count; benchmark++) {
		bool waits = false;

		for (size_t side = 0; side < results->sides.count; side++) {
			double ratio = wall_to_cpu(results, benchmark, side);

			waits |= ratio >= WALL_TO_CPU_WORTH_TELLING;
			if (ratio > worst) {
				worst = ratio;
				worst_benchmark = benchmark;
				worst_side = side;
			}
		}
		waiting += waits;
	}
	if (!waiting)
		return;
	results_remark(warnings,
		       "Wall time is %.1f times CPU time for %s on %s%s: the machine was busy, or "
		       "the benchmark waits. %s",
		       worst, results->sides.items[worst_side],
		       results->benchmarks.items[worst_benchmark],
		       waiting > 1 ? ", and well above it on other benchmarks" : "",
		       advice_on_waiting(results, clock));
}

static bool is_slowed_by_hooks(const struct results *results, size_t side)
{
	ARRAY_FOR_EACH(run, results->runs)
		if (run->side == side && run->slowed_by_hooks)
			return true;
	return false;
}

void validity_check(const struct results *results, enum clock_kind clock, struct strings *warnings)
{
	look_for_waiting(results, clock, warnings);
	for (size_t side = 0; side < results->sides.count; side++) {
		bool slowed = is_slowed_by_hooks(results, side);

		for (size_t benchmark = 0; benchmark < results->benchmarks.count; benchmark++)
			look_for_drift(results, benchmark, side, warnings);
		if (slowed != is_slowed_by_hooks(results, 0))
			results_remark(warnings,
				       "%s is slowed by GC hooks, as Ruby is before 3.3, and %s is "
				       "not. Compare their times with --no-gc.",
				       results->sides.items[slowed ? side : 0],
				       results->sides.items[slowed ? 0 : side]);
	}
}
