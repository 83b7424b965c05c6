/* The "<<ghc: ... :ghc>>" line of `ghc-stats`. Scripts read it, so its form is fixed. */
#pragma once

#include "logs/ghc/statistics.h"

/* The caller frees the line, which has no line end. Adds the names of the figures that it lacks. */
char *ghc_one_line(const struct ghc_run *run, struct strings *missing);
