/* Replays the batches of a recording in order, each after all of its rows have been checked. */
#pragma once

#include "recording/read/reader.h"
#include "recording/read/references.h"
#include "recording/read/table_reader.h"

struct batch_tables {
	sqlite3 *db;
	struct table_reader *const *tables;
	int64_t first_batch, last_batch;
};

struct batch_losses {
	int64_t damaged_batches, newer_rows;
	struct time_range time; /* That damaged batches cover; UNMEASURED if they have no times. */
	bool rows_outside_batches;
};

/* Sends the events to `references`. Damage is no error: it goes into *losses. */
[[nodiscard]] struct error *batches_read(const struct batch_tables *stored,
					 struct time_filter filter, struct references *references,
					 struct batch_losses *losses);
