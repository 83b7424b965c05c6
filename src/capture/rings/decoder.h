/*
 * The part of reading a ring that differs between runtimes. target.c reads the records that every
 * agent sends (titles, frames, samples and notes), and hands all others to a decoder.
 */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "model/sink.h"
#include "wire/records.h"
#include "wire/ring_reader.h"

/* The first member of each kind of decoder. */
struct decoder {
	const struct decoder_type *type;
	int64_t latest_ns; /* The time of the last event, or of the start. */
	bool saw_exit; /* The account was read at the exit, so its time is the process's end. */
};

/* Every member is required. */
struct decoder_type {
	/* NULL unless the refusal is one that only this runtime's agent gives. */
	struct error *(*explain_refusal)(const struct wire_hello *hello);
	/* The process has been sent already. It outlives the decoder, which keeps it up to date. */
	struct decoder *(*create)(struct sink sink, struct process *process,
				  const struct wire_hello *hello);
	/* Takes the runtime's own counters from the ring's board. */
	void (*read_account)(struct decoder *decoder, const struct ring_reader *reader);
	/* Returns false if the record is malformed, or of a type that it does not know. */
	bool (*add)(struct decoder *decoder, enum wire_type type, struct cursor payload,
		    int64_t now_ns);
	/* Before the process is sent again: sets missed_collections, and adds to dropped_events. */
	void (*count_losses)(struct decoder *decoder);
	/* Sends the collection that is still going on. */
	void (*checkpoint)(struct decoder *decoder);
	/* After the last record. */
	void (*finish)(struct decoder *decoder);
	/* After the process was sent for the last time, unless its ring was damaged. */
	void (*add_closing_notes)(struct decoder *decoder);
	void (*destroy)(struct decoder *decoder);
};
