/*
 * The ring carries records from an agent to the recorder: a sealed memfd, one a process, in which
 * all zeroes is the empty state. Any number of threads and signal handlers write; one thread reads.
 *
 * A writer claims words by moving `head` with a compare-and-swap, stores the record's length in
 * its first word, fills in the rest, and then stores the first word again with a type and a
 * checksum (release). The reader loads that word (acquire), copies the record out, zeroes it and
 * moves `tail` (release), which hands the words back. A record that does not fit is dropped and
 * counted, so a writer never waits. A writer killed halfway leaves a length without a type, which
 * the reader steps over once the process is gone.
 *
 * The board holds one value that is overwritten instead of queued, so a full ring cannot lose it.
 *
 * `recorder` is a robust futex word. The kernel marks it when the recorder dies, however it dies,
 * so a hook learns of that by one load.
 *
 * Before the recorder sleeps for long, it arms the doorbell. The first writer that then finds
 * RING_DOORBELL_WORDS unread disarms it, and wakes the futex `doorbell`; that call never waits.
 * Every later write looks again, so a wake-up cannot be missed while the ring still fills.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RING_WORDS ((uint64_t)1 << 17)
#define RING_RECORD_WORDS 2560
#define RING_BOARD_WORDS 15
#define RING_DOORBELL_WORDS (RING_WORDS / 8)

#define RING_LENGTH_MASK 0xffff
#define RING_TYPE_SHIFT 16
#define RING_CHECKSUM_SHIFT 32

struct ring {
	_Alignas(64) _Atomic uint32_t recorder;
	_Atomic uint32_t doorbell_is_armed, doorbell; /* The latter counts its rings. */
	_Alignas(64) _Atomic uint64_t head;
	_Atomic uint64_t dropped, dropped_copy; /* Twice, so that a stray write shows. */
	_Alignas(64) _Atomic uint64_t tail;
	_Alignas(64) _Atomic uint64_t board[RING_BOARD_WORDS + 1];
	_Alignas(4096) _Atomic uint64_t words[RING_WORDS];
};

/* The writer's side. All are hook-safe, and sizes are multiples of 8. */
bool ring_push(struct ring *ring, uint16_t type, const void *payload, size_t size);
/* Fetches the next words from the reader's cache while the caller does other work. */
void ring_prefetch(const struct ring *ring);
/* Those that are written and not yet read. */
uint64_t ring_words_used(const struct ring *ring);
void ring_post(struct ring *ring, const void *value, size_t size);
void ring_sound_doorbell(struct ring *ring);
/* True if the recorder has detached or died, or has not claimed the ring by the time it is full. */
bool ring_is_abandoned(const struct ring *ring);
