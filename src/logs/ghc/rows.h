/* The lines that +RTS -S prints for each collection, and for each sync. */
#pragma once

#include "logs/log.h"

#define GHC_MOST_GENERATIONS 64

struct ghc_row {
	const char *after_alloc; /* Where the first column ends. It points into the line. */
	bool is_sync; /* Then only paused.wall_ns is known. */
	int64_t generation;
	int64_t live_bytes;
	struct cost paused;
	int64_t end_ns;
	int64_t resolution_ns;
};

bool ghc_row_read(struct line line, struct ghc_row *row);
bool ghc_is_row_heading(struct line line);
