/* The recorder's side of a ring. The target can write anything there, so nothing is trusted. */
#pragma once

#include "wire/ring.h"

struct ring_reader {
	struct ring *ring;
	uint64_t tail; /* The ring's own copy is for the writer only. */
	uint64_t dropped;
};

struct ring_record {
	uint16_t type;
	size_t size;
	uint64_t payload[RING_RECORD_WORDS];
};

enum ring_status { RING_RECORD, RING_EMPTY, RING_DAMAGED };

/* With writers_gone, a record that was never finished is stepped over and counted as dropped. */
enum ring_status ring_read(struct ring_reader *reader, bool writers_gone,
			   struct ring_record *record);

/* Returns false, with *value undefined, if nothing whole is posted at the moment. */
bool ring_read_board(const struct ring_reader *reader, void *value, size_t size);

/* Returns false if the ring's count is being changed, or is damaged. */
bool ring_count_dropped(const struct ring_reader *reader, uint64_t *dropped);
