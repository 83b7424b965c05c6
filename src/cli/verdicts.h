/* What `bench` and `compare` share: the options of the table, the table, and the CI gate. */
#pragma once

#include <argp.h>

#include "cli/destination.h"
#include "compare/comparison.h"
#include "compare/gate.h"

#define DEFAULT_RESULTS "pausewatch-bench.json"

struct verdict_options {
	enum format format;
	bool as_ruby_bench; /* A format that only these two commands have. */
	bool details;
	struct comparison_options comparison;
	struct gate gate;
};

/* A child parser; its input is a zeroed struct verdict_options. */
extern const struct argp verdict_parser;

/* Prints the table to the path, or to stdout if that is NULL. Returns the exit status. */
int verdicts_deliver(const struct results *results, const struct verdict_options *options,
		     const char *path, const struct strings *inputs);
