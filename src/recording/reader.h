/* Reads a recording, which may be damaged, still growing, or made by someone who means ill. */
#pragma once

#include "base/error.h"
#include "model/sink.h"

#define RECORDING_MAGIC "SQLite format 3"

/*
 * Sends every event to the sink, and never changes the file. An interrupted recording is not an
 * error: a note says so. Damage may show only at the end, after events have been sent.
 */
[[nodiscard]] struct error *recording_read(const char *path, struct sink sink);
