/* Sends the GC flags on a process's command line, and in its environment, as counters. */
#pragma once

#include "capture/capture.h"

/* Starts zeroed. */
struct settings_reader {
	int64_t last_process; /* Those with ids up to this one have been read. */
};

/* Reads each process that is new since the last call. Call it right after capture_service. */
void settings_reader_update(struct settings_reader *reader, struct capture *capture);
