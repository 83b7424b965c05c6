/* Copies a recording row by row, which works while a reader keeps its file from being changed. */
#pragma once

#include "recording/database.h"

/* Rows that are not committed yet come too. The path must be that of an empty recording. */
[[nodiscard]] struct error *recording_copy(sqlite3 *from, const char *path);
