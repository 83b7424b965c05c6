/* The records that only the Ruby agent sends, and the account that it posts. */
#pragma once

#include "wire/records.h"

enum wire_phase { WIRE_PHASE_NONE, WIRE_PHASE_MARK, WIRE_PHASE_SWEEP };

/* Ruby's own words for why a collection ran, or was major. A record holds an index into these. */
#define WIRE_CAUSE_NAMES \
	"other", "newobj", "malloc", "method", "capi", "stress", "nofree", "oldgen", "shady", \
		"force", "oldmalloc"
#define WIRE_CAUSE_NONE 255

/* Extra evidence, to tell apart causes for which Ruby has one name. */
enum wire_clue {
	WIRE_CLUE_IMMEDIATE_SWEEP = 1,
	WIRE_CLUE_NOT_GC_START = 2, /* From 3.4, Ruby calls rb_gc a "method" too. */
	WIRE_CLUE_NO_DESCRIPTORS = 4, /* errno says that the program has just run out of them. */
};

/* Each event carries the collector's state, so that a dropped one spoils its own pause only. */
struct wire_gc_event {
	int64_t monotonic_ns, thread_cpu_ns;
	int64_t gc_count;
	uint32_t losses; /* The GC events of the whole process that were dropped before this one. */
	uint32_t thread, major_count;
	uint32_t ractor; /* 0 if unknown. */
	uint32_t heap; /* Its Ractor, where each has a heap; otherwise 0. The counters are its own.
			*/
	uint8_t phase, cause, major_cause;
	uint8_t clues; /* Only with WIRE_GC_START. */
};

/* -1 where this Ruby has no such counter. */
struct wire_heap {
	int64_t slots, live_slots, marked_slots, old_objects, pages;
	int64_t allocated_objects, compactions, remembered_unprotected;
};

/* A Ractor was seen to run. It may be sent more than once. */
struct wire_ractor {
	int64_t monotonic_ns;
	uint32_t id;
	uint32_t is_new; /* It has its own heap, and began after the agent did. */
};

enum wire_account_flag {
	WIRE_ACCOUNT_FINAL = 1, /* The last exit handler has run. */
	WIRE_ACCOUNT_RACTOR_GUARD = 2, /* The hooks were taken out before the first Ractor. */
	/* With neither of these, it is not known. */
	WIRE_ACCOUNT_RACTORS = 4,
	WIRE_ACCOUNT_NO_RACTORS = 8,
	WIRE_ACCOUNT_EVERY_HEAP = 16, /* Each Ractor has a heap, and the hooks reach all of them. */
};

/* The counters of the hello's heap since the agent's start, posted on the ring's board. */
struct wire_account {
	int64_t monotonic_ns;
	int64_t collections, major, gc_ms;
	int64_t allocated_objects, heap_slots;
	int64_t collections_at_exit; /* When the agent's exit handler ran; -1 until then. */
	uint64_t flags;
};
