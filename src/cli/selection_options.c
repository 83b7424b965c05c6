#include "cli/selection_options.h"

#include "analysis/selection.h"
#include "cli/cli.h"

enum { OPTION_SINCE = 0x200, OPTION_UNTIL, OPTION_PID };

static const struct argp_option options[] = {
	{ "since", OPTION_SINCE, "WHEN", 0,
	  "Start there: an offset such as 90s, or a time such as 14:02:11.5", 0 },
	{ "until", OPTION_UNTIL, "WHEN", 0, "Stop there", 0 },
	{ "pid", OPTION_PID, "PID", 0, "Only this process; may be repeated", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct selection *selection = state->input;

	switch (key) {
	case OPTION_SINCE:
	case OPTION_UNTIL:
		if (!moment_parse(text,
				  key == OPTION_SINCE ? &selection->since : &selection->until))
			argp_error(state,
				   "'%s' is neither an offset such as 90s nor a time such as "
				   "14:02:11.5 or 2026-03-01T14:02:11Z",
				   text);
		return 0;
	case OPTION_PID:
		*ARRAY_PUSH(selection->pids) = cli_integer(state, "--pid", text, 1, INT32_MAX);
		return 0;
	case ARGP_KEY_END:
		if (selection->since.kind == MOMENT_OFFSET &&
		    selection->until.kind == MOMENT_OFFSET &&
		    selection->since.ns >= selection->until.ns)
			argp_error(state, "--since must be earlier than --until");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp selection_parser = { .options = options, .parser = parse_option };
