#include "cli/turn_options.h"

#include <sched.h>

#include "bench/side_shared.h"
#include "cli/cli.h"
#include "wire/clock.h"

enum { OPTION_SERIAL = 0x400, OPTION_CPU, OPTION_NO_PIN, OPTION_SEED, OPTION_TIMEOUT };

static const struct argp_option options[] = {
	{ "serial", OPTION_SERIAL, NULL, 0, "One process at a time, instead of taking turns", 0 },
	{ "cpu", OPTION_CPU, "N", 0, "The core to pin CRuby to", 0 },
	{ "no-pin", OPTION_NO_PIN, NULL, 0, "Let CRuby use every core", 0 },
	{ "seed", OPTION_SEED, "N", 0, "Repeat the random order of an earlier run", 0 },
	{ "timeout", OPTION_TIMEOUT, "TIME", 0,
	  "Fail a start-up, iteration or whole process that takes longer (default: 10m)", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct turn_options *chosen = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		*chosen = (struct turn_options){ .timeout_ns = 600 * NS_PER_S,
						 .seed = clock_ns(CLOCK_REALTIME) % NS_PER_S,
						 .cpu = BENCH_ANY_CPU };
		return 0;
	case OPTION_SERIAL:
		chosen->serial = true;
		return 0;
	case OPTION_CPU:
		chosen->cpu = (int)cli_integer(state, "--cpu", text, 0, CPU_SETSIZE - 1);
		return 0;
	case OPTION_NO_PIN:
		chosen->cpu = BENCH_NO_PINNING;
		return 0;
	case OPTION_SEED:
		chosen->seed = cli_integer(state, "--seed", text, 0, UINT32_MAX);
		return 0;
	case OPTION_TIMEOUT:
		chosen->timeout_ns = cli_duration(state, "--timeout", text);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp turn_parser = { .options = options, .parser = parse_option };
