/* Measures one process alone. The first one decides how many iterations all later ones run. */
#include "base/text.h"
#include "bench/orphans.h"
#include "bench/tune/observe.h"
#include "bench/tune/tuner.h"
#include "compare/gaps.h"

#define FEWEST_WARMUP 3
#define FEWEST_ITERATIONS 5
#define MOST_ITERATIONS 10000
/* A good candidate has several times fewer collections, and must still have enough to judge. */
#define WANTED_COLLECTIONS 60
#define WANTED_MAJORS 8
/* If this many collections include no major one, stop waiting for majors. */
#define MOST_COLLECTIONS 300
#define SHORTEST_WINDOW_NS (250 * NS_PER_MS)
/* If no collection has run after this long, the program hardly allocates: stop measuring. */
#define LONGEST_IDLE_WINDOW_NS (5 * NS_PER_S)

static struct error *choose_warmup(struct tuner *tuner, struct side_process *process,
				   int64_t allowance_ns)
{
	struct iteration_plan *plan = &tuner->benchmark.iterations;
	int64_t end_ns = monotonic_ns() + allowance_ns / 5, spent_ns;
	bool given = measured(tuner->options->warmup);

	for (size_t done = 0; done < plan->warmup; done++) {
		if (!given && done >= FEWEST_WARMUP && monotonic_ns() > end_ns) {
			plan->warmup = done;
			results_remark(&tuner->tuning->notes,
				       "Warm-up was cut to %zu iterations to fit the budget; "
				       "--warmup sets it.",
				       done);
			break;
		}

		struct error *err = side_process_iterate(process, 1, &spent_ns);
		if (err)
			return err;
	}
	return NULL;
}

/* The baseline's measured iterations so far. */
struct pilot_window {
	size_t iterations, collections, majors;
	int64_t spent_ns;
};

static bool is_full(const struct pilot_window *window)
{
	if (!window->collections)
		return window->spent_ns >= LONGEST_IDLE_WINDOW_NS;
	return window->spent_ns >= SHORTEST_WINDOW_NS &&
	       (window->collections >= MOST_COLLECTIONS ||
		(window->collections >= WANTED_COLLECTIONS && window->majors >= WANTED_MAJORS));
}

static struct error *choose_window(struct tuner *tuner, struct side_process *process,
				   int64_t start_ns)
{
	const struct iteration_gc *events = side_process_gc(process);
	size_t next = events->collections.count, most = MOST_ITERATIONS;
	int64_t end_ns = start_ns + tuner->options->budget_ns / PROCESSES_IN_A_BUDGET, spent_ns;
	struct pilot_window window = { 0 };

	while (window.iterations < FEWEST_ITERATIONS ||
	       (window.iterations < most && monotonic_ns() < end_ns)) {
		struct error *err = side_process_iterate(process, 1, &spent_ns);

		if (err)
			return err;
		window.iterations++;
		window.spent_ns += spent_ns;
		for (; next < events->collections.count; next++, window.collections++)
			window.majors += events->collections.items[next].kind == GC_KIND_MAJOR;
		/*
		 * Ending right after a major would overstate the baseline's cost, and so favour
		 * every candidate. Go on about halfway to the next one.
		 */
		if (most == MOST_ITERATIONS && is_full(&window))
			most = window.iterations + window.iterations / WANTED_MAJORS / 2;
	}
	tuner->benchmark.iterations.least = window.iterations;
	tuner->window_is_short = window.iterations < most;
	return NULL;
}

/* The machine's load changes, so the latest process counts for half. */
static void update_estimate(int64_t *expected_ns, int64_t spent_ns)
{
	*expected_ns = (spent_ns + (*expected_ns ?: spent_ns)) / 2;
}

static struct error *iterate(struct tuner *tuner, struct side_process *process, int64_t start_ns,
			     struct collection_range *range)
{
	const struct iteration_plan *plan = &tuner->benchmark.iterations;
	int64_t allowance_ns = tuner->options->budget_ns / PROCESSES_IN_A_BUDGET, spent_ns;
	struct error *err = tuner->screening.runs.count
				    ? side_process_iterate(process, plan->warmup, &spent_ns)
				    : choose_warmup(tuner, process, allowance_ns);

	if (err || (tuner->rss_limit_bytes > 0 &&
		    side_process_peak_rss_bytes(process) > tuner->rss_limit_bytes))
		return err;

	int64_t window_start_ns = monotonic_ns();
	range->first = side_process_gc(process)->collections.count;
	err = plan->least ? side_process_iterate(process, plan->least, &spent_ns)
			  : choose_window(tuner, process, start_ns);
	range->end = side_process_gc(process)->collections.count;
	if (!err)
		update_estimate(&tuner->window_ns, monotonic_ns() - window_start_ns);
	return err;
}

/* A runtime that refuses a setting says why at the end of its stderr. */
static struct error *with_end_of_stderr(struct error *err, const char *stderr_text)
{
	enum { MOST_WIDTH = 300 };
	size_t length = strlen(stderr_text);
	CLEANUP_FREE char *text =
		must_strdup(stderr_text + (length > MOST_WIDTH ? length - MOST_WIDTH : 0));

	for (char *c = text; *c; c++)
		if (*c == '\n')
			*c = c[1] ? ' ' : '\0';

	CLEANUP_FREE char *printable = text_printable(text);
	return *printable ? error_advise(err, "its stderr ends: %s", printable) : err;
}

static void keep_run(struct tuner *tuner, struct run run, unsigned gaps,
		     const struct strings *notes)
{
	struct results *screening = &tuner->screening;

	run.side = tuner->tuning->trials.count - 1;
	run.warmup = run.whole_process ? 0 : tuner->benchmark.iterations.warmup;
	if (!screening->runs.count) {
		gaps_explain(gaps, &run, screening);
		strings_add_all(&screening->notes, notes->items);
	}
	*ARRAY_PUSH(screening->runs) = run;
}

struct error *tuner_measure(struct tuner *tuner, const struct side *side, struct observation *seen)
{
	CLEANUP(strings_clear) struct strings notes = { 0 };
	struct collection_range range = { 0 };
	struct side_process *process;
	int64_t start_ns = monotonic_ns();
	struct run run;
	unsigned gaps;
	struct error *err =
		side_process_start(&tuner->shared, side, &tuner->benchmark, 1, &process);

	if (!err && !side_process_is_whole_process(process))
		err = iterate(tuner, process, start_ns, &range);
	if (!err)
		err = side_process_finish(process, &run, &gaps, &notes);
	if (!err) {
		int64_t spent_ns = monotonic_ns() - start_ns;

		if (run.whole_process)
			range.end = side_process_gc(process)->collections.count;
		*seen = observe(side, side_process_gc(process), range, &run);
		keep_run(tuner, run, gaps, &notes);
		if (run.iterations.count > tuner->benchmark.iterations.warmup || run.whole_process)
			update_estimate(&tuner->process_ns, spent_ns);
	} else if (!tuner->shared.interrupted_by) {
		err = with_end_of_stderr(err, side_process_stderr(process));
	}
	side_process_destroy(process);
	orphans_kill();
	return err;
}
