#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/quantity.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/record_printing.h"
#include "cli/request_methods.h"
#include "os/foreground.h"
#include "recorder/attach.h"
#include "recorder/launch.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

struct record_options {
	struct recorder_options recorder;
	char **command;
	bool lines, wait_all;
	struct pid_list pids;
	struct attach_options attach;
};

enum {
	OPTION_DURATION = 0x100,
	OPTION_MAX_SIZE,
	OPTION_KEEP,
	OPTION_WAIT_ALL,
	OPTION_CHILDREN,
	OPTION_VIA,
	OPTION_LIVE,
	OPTION_LINES,
	OPTION_ALLOCATIONS,
	OPTION_NATIVE,
	OPTION_REQUESTS,
	OPTION_REQUEST_METHOD,
	OPTION_NO_SOURCE,
	OPTION_SOURCE_DIR,
	OPTION_RATE,
	OPTION_METRICS,
	OPTION_LISTEN,
	OPTION_NO_RECORDING,
};

/* A prime, so that it stays in step with no timer. */
#define DEFAULT_RATE_HZ 251
/* With so many, the error of a share is at most 1.4 points. */
#define FULL_RATE_SAMPLES 5000

static const struct argp_option options[] = {
	{ "output", 'o', "FILE", 0,
	  "The recording (default: " DEFAULT_RECORDING "); the previous one becomes FILE.old", 0 },
	{ "duration", OPTION_DURATION, "TIME", 0,
	  "Stop recording after this long; the program runs on", 0 },
	{ "max-size", OPTION_MAX_SIZE, "SIZE", 0, "Stop recording at this size (default: 1G)", 0 },
	{ "keep", OPTION_KEEP, "TIME", 0, "Keep only the last TIME, and go on recording", 0 },
	{ "lines", OPTION_LINES, NULL, 0,
	  "Also charge CPU and GC time to source lines; see `annotate`", 0 },
	{ "rate", OPTION_RATE, "HZ", 0,
	  "Samples a second of CPU time (default: 251, and 25 after 20 s); implies --lines", 0 },
	{ "allocations", OPTION_ALLOCATIONS, NULL, 0,
	  "Also charge objects, bytes and GC time to source lines", 0 },
	{ "native", OPTION_NATIVE, NULL, 0, "Also sample the C functions of Ruby's collector", 0 },
	{ "requests", OPTION_REQUESTS, NULL, 0, "Also tell which web requests and jobs pay for GC",
	  0 },
	{ "request-method", OPTION_REQUEST_METHOD, "CLASS#METHOD", 0,
	  "Make each call of it a request; may be repeated; implies --requests", 0 },
	{ "no-source", OPTION_NO_SOURCE, NULL, 0, "Keep no source text of sampled lines", 0 },
	{ "source-dir", OPTION_SOURCE_DIR, "DIR", 0,
	  "Look there for source text too; may be repeated", 0 },
	{ "live", OPTION_LIVE, NULL, 0, "Print a line of figures every second", 0 },
	{ "metrics", OPTION_METRICS, "FILE", 0,
	  "Keep FILE up to date for node_exporter's textfile collector", 0 },
	{ "listen", OPTION_LISTEN, "[ADDRESS:]PORT", 0,
	  "Serve /metrics for Prometheus, by default on 127.0.0.1", 0 },
	{ "no-recording", OPTION_NO_RECORDING, NULL, 0,
	  "Write no recording, so as to run for weeks", 0 },
	{ "pid", 'p', "PID", 0, "Attach to a running process instead; may be repeated", 0 },
	{ "children", OPTION_CHILDREN, NULL, 0, "With -p: its descendants and later forks too", 0 },
	{ "via", OPTION_VIA, "agent|probes", 0,
	  "With -p: how to attach; probes are the fallback if ptrace is refused", 0 },
	{ "wait-all", OPTION_WAIT_ALL, NULL, 0, "Wait for recorded processes that outlive COMMAND",
	  0 },
	{ 0 },
};

static void check_combination(const struct argp_state *state, const struct record_options *chosen)
{
	if (!chosen->command == !chosen->pids.count)
		argp_error(state,
			   "name either a command, as in `pausewatch record -- ruby app.rb`, or a "
			   "running process with -p PID");
	if (chosen->recorder.request.sample_hz && chosen->attach.way == ATTACH_BY_PROBES)
		argp_error(state,
			   "probes cannot see source lines; leave out --lines or --via probes");
	if (chosen->recorder.request.sample_hz && !chosen->recorder.output)
		argp_error(state, "--lines needs a recording; leave out --no-recording");
	if (chosen->recorder.request.allocations && chosen->attach.way == ATTACH_BY_PROBES)
		argp_error(
			state,
			"probes cannot see allocations; leave out --allocations or --via probes");
	if (chosen->recorder.request.allocations && !chosen->recorder.output)
		argp_error(state, "--allocations needs a recording; leave out --no-recording");
	if (chosen->recorder.request.native_hz && chosen->attach.way == ATTACH_BY_PROBES)
		argp_error(state, "probes take no samples; leave out --native or --via probes");
	if (chosen->recorder.request.native_hz && !chosen->recorder.output)
		argp_error(state, "--native needs a recording; leave out --no-recording");
	if (chosen->recorder.request.requests && chosen->attach.way == ATTACH_BY_PROBES)
		argp_error(state,
			   "probes cannot see requests; leave out --requests or --via probes");
	if (chosen->recorder.request.requests && !chosen->recorder.output &&
	    !recorder_has_metrics(&chosen->recorder))
		argp_error(state, "--requests needs a recording, --metrics or --listen");
	if (chosen->recorder.keep_ns && !chosen->recorder.output)
		argp_error(state, "--keep needs a recording; leave out --no-recording");
	if (chosen->recorder.keep_ns && chosen->recorder.keep_ns < NS_PER_S)
		argp_error(state, "--keep takes a time from 1s, such as 15m");
	if (chosen->recorder.keep_ns && chosen->recorder.max_bytes < WINDOW_SMALLEST_LIMIT)
		argp_error(state, "--keep needs a --max-size of at least 4M");
	if (chosen->recorder.metrics &&
	    text_equal(chosen->recorder.metrics, chosen->recorder.output))
		argp_error(state, "--metrics and -o name the same file");
	if (chosen->command && (chosen->attach.way || chosen->recorder.request.follow_forks))
		argp_error(state,
			   "--via and --children go with -p; a command's children are always "
			   "recorded");
}

static error_t parse_recorder_option(int key, char *text, const struct argp_state *state,
				     struct recorder_options *chosen)
{
	if (key == 'o' && (!*text || !strcmp(text, "-")))
		argp_error(state, "a recording is a database, so -o needs a file's name");
	if (key == OPTION_MAX_SIZE && (!quantity_size(text, &chosen->max_bytes) ||
				       chosen->max_bytes < RECORDING_SMALLEST_LIMIT))
		argp_error(state, "--max-size takes a size from 32K, such as 200M, not '%s'", text);

	if (key == 'o' || key == OPTION_NO_RECORDING)
		chosen->output = text;
	else if (key == OPTION_METRICS)
		chosen->metrics = text;
	else if (key == OPTION_DURATION)
		chosen->duration_ns = cli_duration(state, "--duration", text);
	else if (key == OPTION_KEEP)
		chosen->keep_ns = cli_duration(state, "--keep", text);
	else if (key == OPTION_RATE)
		chosen->request.sample_hz = (unsigned)cli_integer(state, "--rate", text, 1, 10000);
	else if (key == OPTION_ALLOCATIONS)
		chosen->request.allocations = true;
	else if (key == OPTION_NATIVE)
		chosen->request.native_hz = REQUEST_NATIVE_HZ;
	else if (key == OPTION_REQUESTS)
		chosen->request.requests = true;
	else if (key == OPTION_REQUEST_METHOD)
		request_methods_add(state, text, &chosen->request);
	else if (key == OPTION_NO_SOURCE)
		chosen->no_source = true;
	else if (key == OPTION_SOURCE_DIR)
		cli_source_directory(state, text, &chosen->source_directories);
	else if (key == OPTION_LIVE)
		chosen->live = true;
	else if (key != OPTION_MAX_SIZE)
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct record_options *chosen = state->input;

	switch (key) {
	case OPTION_LINES:
		chosen->lines = true;
		return 0;
	case OPTION_WAIT_ALL:
		chosen->wait_all = true;
		return 0;
	case 'p':
		while (text)
			*ARRAY_PUSH(chosen->pids) = (pid_t)cli_integer(
				state, "-p", strsep(&text, ",\n "), 1, INT32_MAX);
		return 0;
	case OPTION_LISTEN:
		if (!listen_address_parse(text, &chosen->recorder.listen))
			argp_error(state,
				   "--listen takes a port, or an IP address and a port, such as "
				   "9464, 0.0.0.0:9464 or [::1]:9464, not '%s'",
				   text);
		return 0;
	case OPTION_CHILDREN:
		chosen->recorder.request.follow_forks = true;
		return 0;
	case OPTION_VIA:
		chosen->attach.way =
			ATTACH_BY_AGENT + cli_choice(state, "--via", text, "agent|probes");
		return 0;
	case ARGP_KEY_ARG:
		chosen->command = &state->argv[state->next - 1];
		state->next = state->argc;
		return 0;
	case ARGP_KEY_END:
		if (chosen->lines && !chosen->recorder.request.sample_hz) {
			chosen->recorder.request.sample_hz = DEFAULT_RATE_HZ;
			chosen->recorder.request.full_rate_samples = FULL_RATE_SAMPLES;
		}
		check_combination(state, chosen);
		return 0;
	default:
		return parse_recorder_option(key, text, state, &chosen->recorder);
	}
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "-- COMMAND...\n-p PID",
	.doc = "Record every garbage collection of a program, and print a summary on standard "
	       "error. The exit status is the program's.\v"
	       "Example:\n  pausewatch record -- bundle exec rake test",
};

/* Returns the command's exit status. If a signal ended the command, it ends us the same way. */
static int record_command(struct recorder *recorder, const struct record_options *chosen)
{
	struct launch_outcome outcome;
	struct error *err = recorder_launch(recorder, chosen->command, chosen->wait_all, &outcome);

	if (err) {
		int cannot_run = err->code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;

		cli_finish(err);
		return outcome.cannot_run ? cannot_run : EXIT_FAILURE;
	}
	if (WIFSIGNALED(outcome.wait_status)) {
		foreground_die_by(WTERMSIG(outcome.wait_status));
		return 128 + WTERMSIG(outcome.wait_status);
	}
	return WEXITSTATUS(outcome.wait_status) ?: recorder->failed;
}

static int record_processes(struct recorder *recorder, const struct record_options *chosen)
{
	return cli_finish(recorder_attach(recorder, &chosen->pids, chosen->attach))
		       ?: recorder->failed;
}

int command_record(int argc, char **argv)
{
	struct record_options chosen = {
		.recorder = { .output = DEFAULT_RECORDING, .max_bytes = INT64_C(1) << 30 },
		.attach = { .tell = record_print_attach_news },
	};
	struct observer observer = record_printer(&chosen.recorder);
	CLEANUP(recorder_deinit) struct recorder recorder = { 0 };

	argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen);
	struct error *err = recorder_init(&recorder, &chosen.recorder, &observer);
	int status = err              ? cli_finish(err)
		     : chosen.command ? record_command(&recorder, &chosen)
				      : record_processes(&recorder, &chosen);
	pid_list_deinit(&chosen.pids);
	strings_clear(&chosen.recorder.source_directories);
	return status;
}
