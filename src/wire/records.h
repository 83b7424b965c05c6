/*
 * What an agent tells the recorder. Both come from one build, which WIRE_VERSION checks, so these
 * layouts may change. They hold integers and characters only, and have no padding.
 */
#pragma once

#include <stdint.h>

#define WIRE_VERSION 2

/* "NAME:TOKEN:UID": an abstract socket, the secret that admits an agent, and the socket's owner. */
#define WIRE_ADDRESS_VARIABLE "PAUSEWATCH_RECORDER"
#define WIRE_RATE_VARIABLE "PAUSEWATCH_RATE"
/*
 * Few rings may wait for the recorder, since each pins memory and counts against its sender's
 * descriptors. An agent that finds no room says so on a second socket, whose name ends in this.
 */
#define WIRE_OVERFLOW_SUFFIX '+'
#define WIRE_ADDRESS_SIZE 96
#define WIRE_TOKEN_SIZE 32
#define WIRE_TITLE_SIZE 256

/* What a recorder asks of an agent. */
struct wire_request {
	char address[WIRE_ADDRESS_SIZE];
	uint32_t follow_forks;
	uint32_t sample_hz; /* 0 for no source lines. */
};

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
	int64_t collections_unwatched; /* Between an attach's request and this. */
	char runtime[16], runtime_version[32], description[160];
	char title[WIRE_TITLE_SIZE];
};

enum wire_type {
	WIRE_TITLE = 1, /* WIRE_TITLE_SIZE characters. */
	WIRE_GC_ENTER, /* struct wire_gc_event. */
	WIRE_GC_EXIT,
	WIRE_GC_START, /* struct wire_gc_event, then struct wire_heap. */
	WIRE_GC_END_MARK,
	WIRE_GC_END_SWEEP,
	WIRE_FRAME, /* struct wire_frame. */
	WIRE_SAMPLE, /* struct wire_sample. */
	WIRE_NOTE, /* struct wire_note. */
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

struct wire_call {
	uint32_t key;
	uint32_t line; /* 0 for none. */
};

/* Its calls follow, the innermost first. */
struct wire_sample {
	int64_t monotonic_ns, weight_ns;
	uint32_t thread;
	uint16_t type; /* An enum sample_type. */
	uint16_t count;
};

enum wire_phase { WIRE_PHASE_NONE, WIRE_PHASE_MARK, WIRE_PHASE_SWEEP };

/* Ruby's own words for why a collection ran, or was major. A record holds an index into these. */
#define WIRE_CAUSE_NAMES \
	"other", "newobj", "malloc", "method", "capi", "stress", "nofree", "oldgen", "shady", \
		"force", "oldmalloc"
#define WIRE_CAUSE_NONE 255

/* What tells causes apart where Ruby gives them one name. */
enum wire_clue {
	WIRE_CLUE_IMMEDIATE_SWEEP = 1,
	WIRE_CLUE_NOT_GC_START = 2, /* From 3.4, Ruby calls rb_gc a "method" too. */
	WIRE_CLUE_NO_DESCRIPTORS = 4, /* errno says that the program has just run out of them. */
};

/* Each event carries the collector's state, so that a dropped one spoils its own pause only. */
struct wire_gc_event {
	int64_t monotonic_ns, thread_cpu_ns;
	int64_t gc_count;
	uint32_t sequence; /* Counts dropped events too. */
	uint32_t thread, major_count;
	uint8_t phase, cause, major_cause;
	uint8_t clues; /* Only with WIRE_GC_START. */
};

/* -1 where this Ruby has no such counter. */
struct wire_heap {
	int64_t slots, live_slots, marked_slots, old_objects, pages;
	int64_t allocated_objects, compactions;
};

enum wire_account_flag {
	WIRE_ACCOUNT_FINAL = 1, /* The last exit handler has run. */
	WIRE_ACCOUNT_RACTOR_GUARD = 2, /* The hooks were taken out before the first Ractor. */
	/* With neither of these, it is not known. */
	WIRE_ACCOUNT_RACTORS = 4,
	WIRE_ACCOUNT_NO_RACTORS = 8,
};

/* The runtime's own counters since the agent's start, posted on the ring's board. */
struct wire_account {
	int64_t monotonic_ns;
	int64_t collections, major, gc_ms;
	int64_t allocated_objects, heap_slots;
	int64_t collections_at_exit; /* When the agent's exit handler ran; -1 until then. */
	uint64_t flags;
};
