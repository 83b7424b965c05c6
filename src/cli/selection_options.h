/* --since, --until and --pid, for every command that reads recordings. */
#pragma once

#include <argp.h>

#define DEFAULT_RECORDING "pausewatch.pause"

/* A child parser; its input is a struct selection, whose pids the caller frees. */
extern const struct argp selection_parser;
