/* Sorts the Ruby agent's GC events by heap: the one of the process, or one for each Ractor. */
#pragma once

#include "capture/ruby/events.h"

/* Over all heaps. */
struct heap_counts {
	int64_t seen, unusable; /* As in struct ruby_events. */
	int64_t counted, counted_major; /* By Ruby. */
	int64_t missed;
};

struct ruby_heap {
	uint32_t id;
	struct ruby_events events;
	/* Ruby's counters, from when we began to count and after the latest pause. */
	int64_t first_count, first_major, last_count, last_major;
};

/* It must not move after ruby_heaps_init. */
struct ruby_heaps {
	struct ruby_events blank; /* For a heap that the hello does not describe. */
	ARRAY(struct ruby_heap) living; /* By id. */
	struct heap_counts of_ended;
	uint32_t account_heap, first_ractor;
	int64_t last_id, latest_ns;
	bool saw_ractors, saw_global;
};

void ruby_heaps_init(struct ruby_heaps *heaps, struct sink sink, const struct process *process,
		     const struct wire_hello *hello);
void ruby_heaps_deinit(struct ruby_heaps *heaps);

/* Takes GC events and WIRE_RACTOR. Returns false if the record is malformed. */
bool ruby_heaps_add(struct ruby_heaps *heaps, enum wire_type type, struct cursor payload,
		    int64_t now_ns);

/* The account is the agent's, and covers one heap. */
struct heap_counts ruby_heaps_count(const struct ruby_heaps *heaps, const struct account *account);

void ruby_heaps_checkpoint(const struct ruby_heaps *heaps);
void ruby_heaps_finish(struct ruby_heaps *heaps);
