#include "ruby/sampling/open_pauses.h"

#include <stdatomic.h>

#include "ruby/gc/ractor_heaps.h"

/* A pause keeps its processor, so no more are open than there are processors. */
#define MOST_OPEN 256

/* A heap has one pause at a time, and only that pause's hooks touch its slot. */
static _Atomic uint32_t owners[MOST_OPEN];
static struct open_pause pauses[MOST_OPEN];

static size_t find(uint32_t owner)
{
	size_t slot = 0;

	while (slot < MOST_OPEN && owners[slot] != owner)
		slot++;
	return slot;
}

struct open_pause *open_pause_begin(void)
{
	uint32_t owner = ractor_current_heap() + 1;
	size_t slot = find(owner);

	if (slot < MOST_OPEN)
		return &pauses[slot];
	for (slot = 0; slot < MOST_OPEN; slot++) {
		uint32_t nobody = 0;

		if (atomic_compare_exchange_strong(&owners[slot], &nobody, owner)) {
			pauses[slot] = (struct open_pause){ 0 };
			return &pauses[slot];
		}
	}
	return NULL;
}

bool open_pause_end(struct open_pause *ret)
{
	size_t slot = find(ractor_current_heap() + 1);

	if (slot == MOST_OPEN)
		return false;
	*ret = pauses[slot];
	owners[slot] = 0;
	return true;
}

void open_pauses_forget(void)
{
	for (size_t slot = 0; slot < MOST_OPEN; slot++)
		owners[slot] = 0;
}
