/*
 * Deletes the rows of segments that a rolling recording has dropped. Readers already pass over
 * them, so this is done a little at each commit: a large DELETE would hold the recorder up.
 */
#pragma once

#include "recording/write/batch_writer.h"

/* Starts zeroed. */
struct dropped_rows {
	ARRAY(struct segment) segments; /* The oldest first. */
};

/* Queues the segment, and sends its rows without a time, such as notes, to the sink. */
[[nodiscard]] struct error *dropped_rows_add(struct dropped_rows *dropped, sqlite3 *db,
					     const struct segment *segment, struct sink untimed);

/* Deletes up to about `most_rows`. After false, see database_error. */
bool dropped_rows_delete(struct dropped_rows *dropped, sqlite3 *db, int64_t most_rows);
void dropped_rows_deinit(struct dropped_rows *dropped);
