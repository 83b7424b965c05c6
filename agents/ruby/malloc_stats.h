/* What malloc has in use and holds free, read after collections. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* At a safe point. It takes a first reading, or says in a note why there is none. */
void malloc_stats_start(bool wanted);

/* Hook-safe. Returns true if a reading is due, for which the job has to run. */
bool malloc_stats_on_sweep_end(int64_t now_ns, uint32_t major_count);

/* From the job: takes the reading, if one is due. */
void malloc_stats_flush(void);
