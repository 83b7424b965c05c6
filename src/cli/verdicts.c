#include "cli/verdicts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "cli/cli.h"
#include "output/comparison/comparison.h"
#include "output/comparison/ruby_bench.h"
#include "output/html/html.h"

#define TABLE_FORMATS FORMAT_NAMES "|" RUBY_BENCH_FORMAT_NAME

enum { OPTION_METRIC = 0x300, OPTION_CLOCK, OPTION_FAIL_IF_WORSE, OPTION_DETAILS };

static const struct argp_option table_options[] = {
	{ "format", 'f', TABLE_FORMATS, 0, "The default is text", 0 },
	{ "details", OPTION_DETAILS, NULL, 0,
	  "Every metric of each benchmark and side, and the heap at the end", 0 },
	{ "metric", OPTION_METRIC, "NAMES", 0,
	  "Test only these, such as time,mark_per_minor; fewer tests give sharper verdicts", 0 },
	{ "clock", OPTION_CLOCK, "wall|cpu", 0, "Compare wall time or CPU time (default: wall)",
	  0 },
	{ "fail-if-worse", OPTION_FAIL_IF_WORSE, "METRIC:PERCENT", 0,
	  "Exit with 1 if the whole 95% interval of METRIC is over PERCENT worse; may be repeated",
	  0 },
	{ 0 },
};

static const struct metric *parse_metric(const struct argp_state *state, const char *name)
{
	const struct metric *metric = metric_named(name);
	CLEANUP_FREE char *names = NULL;

	if (metric)
		return metric;
	for (size_t m = 0; m < METRIC_COUNT; m++)
		sentence_add(&names, "%s%s", m ? ", " : "", metrics[m].name);
	argp_error(state, "there is no metric '%s'; there are %s", name, names);
	return NULL;
}

static void parse_gate(const struct argp_state *state, const char *text)
{
	struct verdict_options *chosen = state->input;
	CLEANUP_FREE char *name = must(strndup(text, strcspn(text, ":")));
	const char *number = text + strlen(name) + (text[strlen(name)] == ':');
	double percent = cli_read_percent(number);

	if (isnan(percent))
		argp_error(state, "--fail-if-worse takes METRIC:PERCENT, such as time:5, not '%s'",
			   text);

	const struct metric *metric = parse_metric(state, name);
	chosen->gate.metrics |= metric_bit(metric);
	chosen->gate.allowed_percent[metric - metrics] = percent;
}

static void parse_format(const struct argp_state *state, const char *text)
{
	struct verdict_options *chosen = state->input;
	int choice = cli_choice(state, "--format", text, TABLE_FORMATS);

	chosen->as_ruby_bench = choice > FORMAT_HTML;
	chosen->format = chosen->as_ruby_bench ? FORMAT_JSON : (enum format)choice;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct verdict_options *chosen = state->input;

	switch (key) {
	case 'f':
		parse_format(state, text);
		return 0;
	case OPTION_DETAILS:
		chosen->details = true;
		return 0;
	case OPTION_METRIC:
		while (text)
			chosen->comparison.chosen_metrics |=
				metric_bit(parse_metric(state, strsep(&text, ",")));
		return 0;
	case OPTION_CLOCK:
		chosen->comparison.clock =
			(enum clock_kind)cli_choice(state, "--clock", text, "wall|cpu");
		return 0;
	case OPTION_FAIL_IF_WORSE:
		parse_gate(state, text);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp verdict_parser = { .options = table_options, .parser = parse_option };

static void tell_gate_failure(const struct comparison *comparison, struct gate_failure failure)
{
	const struct comparison_row *row = failure.row;

	if (!row) {
		cli_say("--fail-if-worse cannot check %s: that needs two sides, each measured in "
			"at least two rounds%s",
			failure.metric->name,
			failure.metric->field == FIELD_ALLOCATED_BYTES
				? "; on CRuby, `bench` counts bytes only if it is given this metric"
				: "");
		return;
	}
	CLEANUP_FREE char *subject = must_format(
		"%s of %s on %s", failure.metric->name, comparison->results->sides.items[row->side],
		comparison_benchmark_name(comparison, row->benchmark));

	if (row->too_few_collections)
		cli_say("--fail-if-worse cannot check %s: it looks worse, but there were too few "
			"collections to tell; raise --bench",
			subject);
	else if (row->ratio.high == 0)
		cli_say("%s has risen from 0, past the limit of %g%%", subject,
			failure.allowed_percent);
	else
		cli_say("%s is worse by at least %.1f%%, past the limit of %g%%", subject,
			100 * (1 / row->ratio.high - 1), failure.allowed_percent);
}

static void print_table(FILE *out, const struct comparison *comparison,
			const struct verdict_options *options)
{
	enum format format = options->format;
	struct document document = document_on(out, format == FORMAT_MARKDOWN);
	struct strings notes = { 0 };

	document.details = options->details;
	if (options->as_ruby_bench) {
		json_print(out, ruby_bench_json(comparison->results));
		strings_add_all(&notes, comparison->warnings.items);
		strings_add_all(&notes, comparison->results->notes.items);
		cli_say_notes(&notes);
	} else if (format == FORMAT_JSON) {
		json_print(out, comparison_json(comparison));
	} else if (format == FORMAT_CSV) {
		comparison_print_csv(out, comparison);
		comparison_notes(comparison, &notes);
		cli_say_notes(&notes);
	} else if (format == FORMAT_HTML) {
		html_print_comparison(out, comparison);
	} else {
		comparison_print(&document, comparison);
	}
}

int verdicts_deliver(const struct results *results, const struct verdict_options *options,
		     const char *path, const struct strings *inputs)
{
	CLEANUP(comparison_deinit) struct comparison comparison;
	struct destination destination;

	comparison_init(&comparison, results, options->comparison);
	struct error *err = destination_open(&destination, path, inputs);
	if (err)
		return cli_finish(err);
	print_table(destination.out, &comparison, options);

	int status = cli_finish(destination_close(&destination, NULL));
	if (options->gate.metrics &&
	    !gate_check(&options->gate, results, options->comparison.clock, tell_gate_failure))
		return EXIT_FAILURE;
	return status;
}
