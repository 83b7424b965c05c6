/* Turns the Ruby agent's GC events for one heap into pauses and collections. */
#pragma once

#include "base/cursor.h"
#include "model/sink.h"
#include "wire/ruby_agent.h"

struct ruby_events {
	struct sink sink;
	int64_t process;
	int64_t zero_ns; /* The timeline's zero, on the target's clock. */
	int64_t heap_page_bytes;
	int64_t *last_id; /* Of a collection. The heaps of a process share it. */
	bool has_other_heaps;

	int64_t collections_seen; /* Those whose start we saw. */
	int64_t unusable; /* Events that contradict the ones before them. */
	int64_t latest_ns;
	bool saw_global, ractor_has_ended;

	struct wire_gc_event previous;
	enum wire_phase phase;
	bool has_previous, in_pause, in_collection, kind_is_settled, was_called_method;
	struct pause pause;
	struct collection collection;
	struct wire_heap heap_at_start;
	uint32_t major_count_at_start;
	int64_t last_gc_count;
	int64_t back_to_back; /* Collections in a row with at most one allocation before each. */
};

void ruby_events_init(struct ruby_events *events, struct sink sink, const struct process *process,
		      const struct wire_hello *hello, int64_t *last_id);

struct gc_record {
	enum wire_type type;
	struct wire_gc_event event;
	struct wire_heap heap;
};

/* Returns false if the record is malformed. */
bool gc_record_read(enum wire_type type, struct cursor payload, struct gc_record *record);

/* An event later than now_ns counts as unusable. */
void ruby_events_add(struct ruby_events *events, const struct gc_record *record, int64_t now_ns);

/* Sends the open collection, if there is one, as EVENT_COLLECTION_SO_FAR. */
void ruby_events_checkpoint(const struct ruby_events *events);
void ruby_events_finish(struct ruby_events *events);
