/*
 * Adds a warning for each sign that a comparison may be misleading: drift after warm-up, a busy
 * machine, or GC hooks that slow only one side.
 */
#pragma once

#include "compare/results.h"

void validity_check(const struct results *results, enum clock_kind clock, struct strings *warnings);
