/* The options that `bench` and `tune` share, on how their processes run. */
#pragma once

#include <argp.h>

/* A child parser. Its input is a struct turn_options, in which it also sets the defaults. */
extern const struct argp turn_parser;
