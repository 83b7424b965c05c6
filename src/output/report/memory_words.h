#pragma once

#include "analysis/gc/figures.h"
#include "analysis/memory/trend.h"

/* Appends "RSS rose from 10 MiB to 30 MiB in 5 s". */
void memory_describe_change(char **sentence, struct gauge_change change);

/* The kind of collection that shows live data: "major", or "full" if majors can be concurrent. */
const char *memory_revealing_kind(const struct figures *figures);
