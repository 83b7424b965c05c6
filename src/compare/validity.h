/* Signs that a comparison measures something other than what it is meant to. */
#pragma once

#include "compare/results.h"

void validity_check(const struct results *results, enum clock_kind clock, struct strings *warnings);
