#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "bench/ruby_bench/suite.h"
#include "bench/ruby_bench/variables.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/turn_options.h"
#include "cli/verdicts.h"

#define DEFAULT_ROUNDS 10

struct bench_options {
	struct bench_run_options bench;
	struct verdict_options verdicts;
	struct strings side_texts;
	ARRAY(struct side) sides;
	const char *load;
	struct suite_selection suite; /* Without a checkout, its names are paths. */
	int64_t warmup, iterations; /* UNMEASURED unless they were given. */
	struct benchmarks benchmarks;
	struct strings notes;
	const char *table_path;
};

enum {
	OPTION_ROUNDS = 0x100,
	OPTION_BUDGET,
	OPTION_WARMUP,
	OPTION_BENCH,
	OPTION_NO_GC,
	OPTION_NATIVE,
	OPTION_ALLOCATIONS,
	OPTION_LOAD,
	OPTION_SUITE,
	OPTION_CATEGORY,
	OPTION_EXCLUDE,
};

static const struct argp_option options[] = {
	{ "side", 'e', "[NAME::]COMMAND", 0,
	  "A command to measure; repeat for each side, the baseline first (default: ruby)", 0 },
	{ "output", 'o', "FILE", 0, "Save the raw results in FILE (default: " DEFAULT_RESULTS ")",
	  0 },
	{ "rounds", OPTION_ROUNDS, "N", 0,
	  "Run N rounds, each with a fresh process for every side (default: 10)", 0 },
	{ "budget", OPTION_BUDGET, "TIME", 0, "Run as many rounds as fit in TIME", 0 },
	{ "warmup", OPTION_WARMUP, "N", 0, "Unmeasured iterations of each process (default: 15)",
	  0 },
	{ "bench", OPTION_BENCH, "N", 0,
	  "Measured iterations of each process (default: at least 10, and a second's worth)", 0 },
	{ "no-gc", OPTION_NO_GC, NULL, 0, "Measure without GC hooks", 0 },
	{ "native", OPTION_NATIVE, NULL, 0, "Also compare the C functions of Ruby's collector", 0 },
	{ "allocations", OPTION_ALLOCATIONS, NULL, 0,
	  "Also name the lines behind a difference in objects or bytes", 0 },
	{ "load", OPTION_LOAD, "COMMAND", 0,
	  "Treat each side as a server on $PORT; one iteration is one run of COMMAND", 0 },
	{ "suite", OPTION_SUITE, "FOLDER", 0,
	  "A checkout of ruby-bench. Each BENCHMARK is then a name or a pattern (default: all)",
	  0 },
	{ "category", OPTION_CATEGORY, "NAMES", 0,
	  "Only these categories of the suite, such as headline, micro, gc or ractor", 0 },
	{ "exclude", OPTION_EXCLUDE, "NAMES", 0, "Leave these benchmarks of the suite out", 0 },
	{ 0 },
};

static void add_side(const struct argp_state *state, struct bench_options *chosen, const char *text)
{
	struct side *side = ARRAY_PUSH(chosen->sides);
	struct error *err = chosen->load ? side_parse_server(text, side) : side_parse(text, side);

	if (err)
		argp_error(state, "%s", err->message);
	for (const struct side *other = chosen->sides.items; other < side; other++)
		if (!strcmp(other->name, side->name))
			argp_error(state, "two sides are called '%s'; name each, as in 'a::ruby'",
				   side->name);
}

static void add_benchmark(const struct argp_state *state, struct bench_options *chosen,
			  const char *path)
{
	struct benchmark *benchmark = ARRAY_PUSH(chosen->benchmarks);

	if (cli_finish(benchmark_find(path, benchmark)))
		exit(EXIT_FAILURE);
	for (const struct benchmark *other = chosen->benchmarks.items; other < benchmark; other++) {
		if (!strcmp(other->script, benchmark->script))
			argp_error(state, "the benchmark %s is named twice", path);
		if (!strcmp(other->name, benchmark->name)) {
			free(benchmark->name);
			benchmark->name = must_strdup(benchmark->script);
		}
	}
}

static struct error *repeat_for_ractor_counts(struct benchmarks *benchmarks)
{
	CLEANUP_FREE struct benchmark *plain = benchmarks->items;
	size_t count = benchmarks->count;
	struct error *err = NULL;

	*benchmarks = (struct benchmarks){ 0 };
	for (size_t i = 0; i < count; i++) {
		*ARRAY_PUSH(*benchmarks) = plain[i];
		err = err ?: ruby_bench_repeat_for_ractor_counts(benchmarks);
	}
	return err;
}

static struct error *find_benchmarks(const struct argp_state *state, struct bench_options *chosen)
{
	if (chosen->suite.checkout)
		return suite_select(&chosen->suite, &chosen->benchmarks, &chosen->notes);
	if (chosen->suite.categories.count || chosen->suite.excluded.count)
		argp_error(state,
			   "--category and --exclude choose from a suite; name it with --suite");
	if (!chosen->suite.names.count) {
		*ARRAY_PUSH(chosen->benchmarks) =
			chosen->load ? benchmark_of_load(chosen->load)
				     : (struct benchmark){ .name = must_strdup("program") };
		return NULL;
	}
	ARRAY_FOR_EACH(path, chosen->suite.names)
		add_benchmark(state, chosen, *path);
	return ruby_bench_has_ractor_counts() ? repeat_for_ractor_counts(&chosen->benchmarks)
					      : NULL;
}

static struct error *plan_iterations(struct bench_options *chosen)
{
	ARRAY_FOR_EACH(benchmark, chosen->benchmarks) {
		struct error *err = benchmark->load ? NULL : ruby_bench_plan_iterations(benchmark);

		if (err)
			return err;
		if (measured(chosen->warmup))
			benchmark->iterations.warmup = (size_t)chosen->warmup;
		if (measured(chosen->iterations)) {
			benchmark->iterations.least = (size_t)chosen->iterations;
			benchmark->iterations.least_ns = 0;
		}
	}
	return NULL;
}

/* -o normally names the raw results, but `--format html -o page.html` means the table. */
static bool names_a_table(const char *path, const struct verdict_options *table)
{
	static const char *const endings[] = { ".txt", ".md", NULL, ".csv", ".html" };

	if (table->as_ruby_bench)
		return text_ends_with(path, ".json") && !text_ends_with(path, DEFAULT_RESULTS);
	return endings[table->format] && text_ends_with(path, endings[table->format]);
}

/* To count CRuby's bytes slows the iterations that are timed, so it is done only on request. */
static bool asks_for_bytes(const struct bench_options *chosen)
{
	metric_set named =
		chosen->verdicts.comparison.chosen_metrics | chosen->verdicts.gate.metrics;

	return chosen->bench.plan.allocations ||
	       named & metric_bit(metric_named("allocated_bytes"));
}

static void complete(const struct argp_state *state, struct bench_options *chosen)
{
	struct bench_run_options *bench = &chosen->bench;

	ARRAY_FOR_EACH(text, chosen->side_texts)
		add_side(state, chosen, *text);
	if (chosen->load &&
	    (!chosen->sides.count || chosen->suite.names.count || chosen->suite.checkout))
		argp_error(state, "with --load, name each server with -e, and no BENCHMARK");
	if (chosen->load && (bench->native || bench->plan.allocations))
		argp_error(state, "--native and --allocations do not work with --load");
	if (!chosen->sides.count && !chosen->suite.names.count && !chosen->suite.checkout)
		argp_error(state, "name a BENCHMARK, or programs to compare with -e");
	if (!chosen->sides.count)
		add_side(state, chosen, side_default_command());
	if (cli_finish(find_benchmarks(state, chosen) ?: plan_iterations(chosen)))
		exit(EXIT_FAILURE);
	if (bench->native && bench->without_gc)
		argp_error(state, "--native needs the GC hooks; leave out --no-gc");
	if (bench->plan.allocations && bench->without_gc)
		argp_error(state, "--allocations needs the GC hooks; leave out --no-gc");
	if (bench->plan.allocations && (chosen->sides.count < 2 || bench->rounds == 1))
		argp_error(state,
			   "--allocations needs two sides and two rounds to compare; for one "
			   "program, use `pausewatch record --allocations`");
	if (!bench->rounds && !bench->budget_ns)
		bench->rounds = DEFAULT_ROUNDS;
	if (!strcmp(bench->results_path, "-") ||
	    names_a_table(bench->results_path, &chosen->verdicts)) {
		chosen->table_path = bench->results_path;
		bench->results_path = DEFAULT_RESULTS;
	}
	bench->counts_malloc = !bench->without_gc && asks_for_bytes(chosen);
	bench->plan.serial = bench->turns.serial;
	bench->plan.sides = chosen->sides.items;
	bench->plan.side_count = chosen->sides.count;
	bench->benchmarks = chosen->benchmarks.items;
	bench->benchmark_count = chosen->benchmarks.count;
}

static error_t parse_rounds_option(int key, char *text, const struct argp_state *state,
				   struct bench_run_options *chosen)
{
	if (key == 'o')
		chosen->results_path = text;
	else if (key == OPTION_ROUNDS)
		chosen->rounds = cli_integer(state, "--rounds", text, 1, 100000);
	else if (key == OPTION_BUDGET)
		chosen->budget_ns = cli_duration(state, "--budget", text);
	else if (key == OPTION_NO_GC)
		chosen->without_gc = true;
	else if (key == OPTION_NATIVE)
		chosen->native = true;
	else if (key == OPTION_ALLOCATIONS)
		chosen->plan.allocations = true;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static void add_list(struct strings *list, char *text)
{
	while (text)
		strings_add(list, strsep(&text, ","));
}

static void init_children(struct argp_state *state, struct bench_options *chosen)
{
	state->child_inputs[0] = &chosen->verdicts;
	state->child_inputs[1] = &chosen->bench.turns;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct bench_options *chosen = state->input;

	if (key == ARGP_KEY_INIT)
		init_children(state, chosen);
	else if (key == 'e')
		strings_add(&chosen->side_texts, text);
	else if (key == OPTION_LOAD)
		chosen->load = text;
	else if (key == ARGP_KEY_ARG)
		strings_add(&chosen->suite.names, text);
	else if (key == OPTION_SUITE)
		chosen->suite.checkout = text;
	else if (key == OPTION_CATEGORY)
		add_list(&chosen->suite.categories, text);
	else if (key == OPTION_EXCLUDE)
		add_list(&chosen->suite.excluded, text);
	else if (key == OPTION_WARMUP)
		chosen->warmup = cli_integer(state, "--warmup", text, 0, MOST_ITERATIONS);
	else if (key == OPTION_BENCH)
		chosen->iterations = cli_integer(state, "--bench", text, 1, MOST_ITERATIONS);
	else if (key == ARGP_KEY_END)
		complete(state, chosen);
	else
		return parse_rounds_option(key, text, state, &chosen->bench);
	return 0;
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[BENCHMARK...]",
	.doc = "Measure whether a change helped. Each side runs each BENCHMARK in fresh processes "
	       "that take turns. Without a BENCHMARK, each side is timed as a whole program.\v"
	       "Example:\n  pausewatch bench -e 'base::ruby' -e 'yjit::ruby --yjit' "
	       "benchmarks/erubi\n"
	       "  pausewatch bench -e a::ruby -e b::./ruby --suite ruby-bench --category gc",
	.children = (const struct argp_child[]){ { .argp = &verdict_parser },
						 { .argp = &turn_parser },
						 { 0 } },
};

static void tell_failures(const struct results *results)
{
	ARRAY_FOR_EACH(failure, results->failures) {
		CLEANUP_FREE char *text = must_strdup(failure->stderr_text);
		char *rest;

		cli_say("%s failed on %s: %s%s", results->sides.items[failure->side],
			results->benchmarks.items[failure->benchmark], failure->reason,
			*text ? ". The end of its stderr:" : "");
		for (char *line = strtok_r(text, "\n", &rest); line;
		     line = strtok_r(NULL, "\n", &rest)) {
			CLEANUP_FREE char *printable = text_printable(line);

			fprintf(stderr, "    %s\n", printable);
		}
	}
}

static int measure_and_print(const struct bench_options *chosen)
{
	CLEANUP(results_deinit) struct results results = { 0 };
	int interrupted_by = 0;

	strings_add_all(&results.notes, chosen->notes.items);
	struct error *err = bench_run(&chosen->bench, &results, &interrupted_by);

	progress_clear();
	tell_failures(&results);
	if (interrupted_by)
		cli_say("interrupted; %s", results.runs.count ? "the complete rounds are kept"
							      : "no round was complete");
	if (results.runs.count && !err)
		cli_say("raw results are in %s", chosen->bench.results_path);

	int status = cli_finish(err);
	if (results.runs.count || results.failures.count)
		status |= verdicts_deliver(&results, &chosen->verdicts, chosen->table_path,
					   &(struct strings){ 0 });
	return interrupted_by ? 128 + interrupted_by : status || results.failures.count;
}

int command_bench(int argc, char **argv)
{
	struct bench_options chosen = { .warmup = UNMEASURED,
					.iterations = UNMEASURED,
					.bench = { .results_path = DEFAULT_RESULTS,
						   .on_progress = progress_show,
						   .on_warning = progress_warn } };

	argp_parse(&parser, argc, argv, 0, NULL, &chosen);
	int status = measure_and_print(&chosen);
	ARRAY_FOR_EACH(side, chosen.sides)
		side_deinit(side);
	free(chosen.sides.items);
	benchmarks_deinit(&chosen.benchmarks);
	suite_selection_deinit(&chosen.suite);
	strings_clear(&chosen.side_texts);
	strings_clear(&chosen.notes);
	return status;
}
