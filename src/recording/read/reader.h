/* Reads a recording, which may be damaged, still growing, or malicious. */
#pragma once

#include "base/error.h"
#include "model/sink.h"

#define RECORDING_MAGIC "SQLite format 3"

/*
 * Sends the events to the sink, and never changes the file. It may leave out those that the filter
 * does not want. An interrupted recording or a damaged batch is no error: a note says so. Other
 * damage may show only at the end, after events have been sent.
 */
[[nodiscard]] struct error *recording_read(const char *path, struct time_filter filter,
					   struct sink sink);
