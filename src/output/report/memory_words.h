#pragma once

#include "analysis/memory/trend.h"

/* Appends "RSS rose from 10 MiB to 30 MiB in 5 s". */
void memory_describe_change(char **sentence, struct gauge_change change);
