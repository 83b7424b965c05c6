/* Condenses a process's collections into what a runtime's levers need to know. */
#pragma once

#include "bench/iteration_gc.h"
#include "bench/side.h"
#include "runtimes/tuning.h"

/* Indexes into the collections of an iteration_gc. */
struct collection_range {
	size_t first, end;
};

/* Of several runtimes it describes the one that paused longest. Call observation_deinit on it. */
struct observation observe(const struct side *side, const struct iteration_gc *events,
			   struct collection_range range, const struct run *run);
