/*
 * What an agent tells the recorder. Both come from one build, which WIRE_VERSION checks, so these
 * layouts may change. They hold integers and characters only, and have no padding.
 */
#pragma once

#include <stdint.h>

#define WIRE_VERSION 2

/*
 * Few rings may wait for the recorder, since each pins memory and counts against its sender's
 * descriptors. An agent that finds no room says so on a second socket, whose name ends in this.
 */
#define WIRE_OVERFLOW_SUFFIX '+'
/* The name of a ring's memfd, by the number of the agent's copy. */
#define WIRE_RING_NAME "pausewatch-ring-"
#define WIRE_TOKEN_SIZE 32
#define WIRE_TITLE_SIZE 256

enum wire_refusal {
	WIRE_ACCEPTED,
	WIRE_REFUSED_NO_RING, /* See error_number. */
	WIRE_REFUSED_COLLECTOR, /* A garbage collector that lacks the counters we read. */
	WIRE_REFUSED_INTERFACE, /* A function that we need is missing. */
	WIRE_REFUSED_BUSY, /* Another recorder has this process. */
	WIRE_REFUSED_RACTORS, /* Ractors are running on a Ruby that hooks would crash. */
	WIRE_REFUSED_NO_GUARD, /* Such a Ruby could not be watched for new Ractors. */
	WIRE_REFUSED_OVERFLOW, /* Too many rings were waiting for the recorder. */
};

/* The only message on the socket. Unless it is a refusal, the ring's descriptor comes with it. */
struct wire_hello {
	uint32_t version, refusal;
	char token[WIRE_TOKEN_SIZE];
	int32_t error_number, pid, parent_pid, api_version; /* 304 for Ruby 3.4. */
	int64_t monotonic_ns, unix_ns; /* Of the start: a fork, or else the hello. */
	int64_t collections_before, allocated_before, heap_slots, heap_page_bytes;
	int64_t collections_unwatched; /* Between an attach's request and this; -1 if unknown. */
	int64_t heap; /* The one that these counters describe, as in struct wire_gc_event. */
	char runtime[16], runtime_version[32], description[160];
	char title[WIRE_TITLE_SIZE];
};

enum wire_type {
	WIRE_TITLE = 1, /* WIRE_TITLE_SIZE characters. */
	WIRE_GC_ENTER, /* struct wire_gc_event, of ruby_agent.h. */
	WIRE_GC_EXIT,
	WIRE_GC_START, /* struct wire_gc_event, then struct wire_heap. */
	WIRE_GC_END_MARK,
	WIRE_GC_END_SWEEP,
	WIRE_FRAME, /* struct wire_frame. */
	WIRE_SAMPLE, /* struct wire_sample. */
	WIRE_NOTE, /* struct wire_note. */
	WIRE_COUNTER, /* struct wire_counter. */
	WIRE_RACTOR, /* struct wire_ractor, of ruby_agent.h. */
	WIRE_ALLOCATION, /* struct wire_allocation, then struct wire_sample. */
	WIRE_SURVIVORS, /* struct wire_survivors. */
	WIRE_NATIVE_START, /* These four are described in native.h. */
	WIRE_NATIVE_ENTRY,
	WIRE_NATIVE_SAMPLE,
	WIRE_NATIVE_LOST,
	WIRE_SEES_REQUESTS, /* Empty. It comes before the first request. */
	WIRE_REQUESTS_TRACED, /* Empty. No request that begins from now on is missed. */
	WIRE_SERVED_REQUEST, /* struct wire_served_request, up to the NUL of its name. */
};

#define WIRE_MOST_FRAME_KEYS 65536
#define WIRE_MOST_DEPTH 1024

/* Sent before the samples that use it. A key may be given anew. Two strings with NULs follow. */
struct wire_frame {
	uint32_t key; /* Below WIRE_MOST_FRAME_KEYS. */
	uint32_t type; /* An enum frame_type. */
};

/* Its code and its sentence follow, each with a NUL. */
struct wire_note {
	uint64_t severity; /* An enum note_severity. */
};

/* Its name and its text, which may be empty, follow, each with a NUL. */
struct wire_counter {
	int64_t monotonic_ns, value;
};

struct wire_served_request {
	int64_t start_ns, end_ns; /* Monotonic. */
	int64_t thread;
	char name[128];
};

struct wire_call {
	uint32_t key;
	uint32_t line; /* 0 for none. */
};

/* Its calls follow, the innermost first. */
struct wire_sample {
	int64_t monotonic_ns, weight_ns;
	uint32_t thread;
	uint8_t type; /* An enum sample_type. */
	uint8_t skipped; /* At a reduced rate: the samples that were left out for each one taken. */
	uint16_t count;
};

#define WIRE_MOST_BLOCKS 32768
#define WIRE_BLOCKS_A_SAMPLE 24

/* A sampled block of memory, or an object, that the agent follows until it is freed. */
struct wire_block {
	uint32_t id; /* 0 for none. Modulo WIRE_MOST_BLOCKS it is a place that no other live one
			has. */
	uint32_t kilobytes; /* That it stands for. */
};

static inline uint32_t wire_next_block_id(uint32_t previous_id, uint32_t place)
{
	return ((previous_id / WIRE_MOST_BLOCKS + 1) * WIRE_MOST_BLOCKS ?: WIRE_MOST_BLOCKS) +
	       place;
}

/* What a sample stands for, in place of its weight_ns. */
struct wire_allocation {
	int64_t objects, bytes; /* 0 if the sample does not tell. */
	char label[120]; /* The class; empty if it is not known. */
	struct wire_block blocks[WIRE_BLOCKS_A_SAMPLE];
};

/* One part of a list of the blocks that are still live. Their 32-bit ids follow. */
struct wire_survivors {
	int64_t monotonic_ns;
	uint32_t first, total; /* The index of this part's first id, and the length of the list. */
	uint64_t outlived_major; /* Otherwise the recorder must work out which of them did. */
};
