#include "cli/reading.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/profile/app.h"
#include "analysis/requests/request_filter.h"
#include "analysis/requests/request_log.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/destination.h"
#include "input/csv_reader.h"
#include "input/event_files.h"

enum { OPTION_SINCE = 0x200, OPTION_UNTIL, OPTION_PID };

static const struct argp_option options[] = {
	{ "output", 'o', "FILE", 0, "Write to FILE instead of standard output", 0 },
	{ "since", OPTION_SINCE, "WHEN", 0,
	  "Start at WHEN: an offset such as 90s, or a time such as 14:02:11.5", 0 },
	{ "until", OPTION_UNTIL, "WHEN", 0, "Stop at WHEN", 0 },
	{ "pid", OPTION_PID, "PID", 0, "Only this process; may be repeated", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct reading *reading = state->input;
	struct selection *selection = &reading->selection;

	switch (key) {
	case 'o':
		reading->output = text;
		return 0;
	case ARGP_KEY_ARG:
		strings_add(&reading->paths, text);
		return 0;
	case ARGP_KEY_NO_ARGS:
		strings_add(&reading->paths, DEFAULT_RECORDING);
		return 0;
	case OPTION_SINCE:
	case OPTION_UNTIL:
		if (!moment_parse(text,
				  key == OPTION_SINCE ? &selection->since : &selection->until))
			argp_error(state,
				   "'%s' is neither an offset such as 90s nor a time such as "
				   "14:02:11.5, 2026-03-01T14:02:11Z or 1772373731",
				   text);
		return 0;
	case OPTION_PID:
		*ARRAY_PUSH(selection->pids) = cli_integer(state, "--pid", text, 1, INT32_MAX);
		return 0;
	case ARGP_KEY_END:
		if ((selection->since.kind == MOMENT_OFFSET ||
		     selection->since.kind == MOMENT_UNIX_TIME) &&
		    selection->until.kind == selection->since.kind &&
		    selection->since.ns >= selection->until.ns)
			argp_error(state, "--since must be earlier than --until");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp reading_parser = { .options = options, .parser = parse_option };

static struct error *read_selected(const struct reading *reading, struct sink sink)
{
	if (selection_is_everything(&reading->selection))
		return event_files_read(&reading->paths, sink);

	CLEANUP(selector_destroyp)
	struct selector *selector = selector_create(&reading->selection, sink);
	struct error *err = event_files_read_for_selection(
		&reading->paths, selector_time_filter(selector), selector_sink(selector));
	return err ? err : selector_finish(selector);
}

static struct error *read_with_request_log(const struct reading *reading, struct sink sink)
{
	CLEANUP(request_log_destroyp) struct request_log *log = request_log_create(sink);
	struct error *err = read_selected(reading, request_log_sink(log));

	if (!err)
		err = csv_read(reading->request_log, request_log_add_row, log);
	return err ?: error_wrap(request_log_finish(log), "cannot use %s", reading->request_log);
}

static struct error *read_one_request_name(const struct reading *reading, struct sink sink)
{
	CLEANUP(request_filter_deinit)
	struct request_filter filter = { .name = reading->request, .output = sink };
	const char *path = reading->paths.items[0];

	if (text_equal(path, "-") || file_is_stream(path))
		return error_new("--request reads the recording twice; name a file, not a pipe");

	struct error *err = read_selected(reading, request_filter_survey(&filter));
	if (err || (err = request_filter_check(&filter)))
		return err;
	sink_note(sink, 0, "one_request_name",
		  "Only the samples in requests named %s count. There were %" PRId64 ".",
		  filter.name, filter.count);
	return read_selected(reading, request_filter_sink(&filter));
}

static struct error *check_app(const struct reading *reading, const struct profile *profile)
{
	if (!reading->app || text_equal(reading->app, APP_EVERYTHING))
		return NULL;
	if (profile_is_empty(profile))
		return error_new("--app needs samples, and %s has none; record with --lines or "
				 "--allocations",
				 reading_name(reading));
	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++)
		if (profile_app(profile, weight))
			return NULL;
	return error_new("no sample passes through a file in %s; give --app the folder as the "
			 "recorded process saw it, or leave it out",
			 reading->app);
}

struct error *reading_summarise(const struct reading *reading, struct summary *summary,
				struct fan_out further)
{
	if (reading->app || !reading->guesses_app)
		summary_set_app(summary, reading->app ?: APP_EVERYTHING);
	fan_out_add(&further, summary_sink(summary));
	struct sink sink = further.count > 1 ? fan_out_sink(&further) : further.outputs[0];
	struct error *err = reading->request_log ? read_with_request_log(reading, sink)
			    : reading->request   ? read_one_request_name(reading, sink)
						 : read_selected(reading, sink);

	if (err)
		return err;
	summary_finish(summary);
	return check_app(reading, summary_profile(summary));
}

const char *reading_name(const struct reading *reading)
{
	if (reading->request || !selection_is_everything(&reading->selection))
		return "the selected part";
	return reading->paths.count == 1 ? reading->paths.items[0] : "the input";
}

int reading_deliver(struct reading *reading, struct error *(*write)(void *context, FILE *out),
		    void *context)
{
	CLEANUP(strings_clear) struct strings inputs = { 0 };
	struct destination destination;

	strings_add_all(&inputs, reading->paths.items);
	if (reading->request_log)
		strings_add(&inputs, reading->request_log);

	struct error *err = destination_open(&destination, reading->output, &inputs);

	if (!err)
		err = destination_close(&destination, write(context, destination.out));
	strings_clear(&reading->paths);
	free(reading->selection.pids.items);
	return cli_finish(err);
}
