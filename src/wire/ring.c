#include "wire/ring.h"

#include <errno.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "wire/hash.h"

static uint64_t word_at(const void *bytes, size_t index)
{
	uint64_t word;

	memcpy(&word, (const char *)bytes + index * sizeof(word), sizeof(word));
	return word;
}

static bool claim(struct ring *ring, uint64_t length, uint64_t *start)
{
	for (;;) {
		/* Load tail before head, so that head is never seen behind tail. */
		uint64_t tail = atomic_load_explicit(&ring->tail, memory_order_acquire);

		*start = atomic_load_explicit(&ring->head, memory_order_relaxed);
		if (*start - tail > RING_WORDS - length) {
			if (tail == atomic_load_explicit(&ring->tail, memory_order_relaxed))
				return false;
		} else if (atomic_compare_exchange_weak(&ring->head, start, *start + length)) {
			return true;
		}
	}
}

void ring_sound_doorbell(struct ring *ring)
{
	int saved_errno = errno;

	ring->doorbell++;
	syscall(SYS_futex, &ring->doorbell, FUTEX_WAKE, INT32_MAX);
	errno = saved_errno;
}

bool ring_push(struct ring *ring, uint16_t type, const void *payload, size_t size)
{
	uint64_t length = 1 + size / sizeof(uint64_t), start;

	if (length > RING_RECORD_WORDS || !claim(ring, length, &start)) {
		atomic_fetch_add_explicit(&ring->dropped, 1, memory_order_relaxed);
		atomic_fetch_add_explicit(&ring->dropped_copy, 1, memory_order_relaxed);
		return false;
	}

	_Atomic uint64_t *first = &ring->words[start % RING_WORDS];
	uint64_t label = length | (uint64_t)type << RING_TYPE_SHIFT;
	uint64_t checksum = hash_word(HASH_SEED, label);

	atomic_store_explicit(first, length, memory_order_relaxed);
	for (uint64_t i = 1; i < length; i++) {
		uint64_t word = word_at(payload, i - 1);

		checksum = hash_word(checksum, word);
		atomic_store_explicit(&ring->words[(start + i) % RING_WORDS], word,
				      memory_order_relaxed);
	}
	atomic_store_explicit(first, label | checksum << RING_CHECKSUM_SHIFT, memory_order_release);
	if (atomic_load_explicit(&ring->doorbell_is_armed, memory_order_relaxed) &&
	    ring_words_used(ring) >= RING_DOORBELL_WORDS &&
	    atomic_exchange(&ring->doorbell_is_armed, false))
		ring_sound_doorbell(ring);
	return true;
}

void ring_prefetch(const struct ring *ring)
{
	uint64_t head = atomic_load_explicit(&ring->head, memory_order_relaxed);

	__builtin_prefetch((const void *)&ring->tail);
	__builtin_prefetch((const void *)&ring->words[head % RING_WORDS], 1);
	__builtin_prefetch((const void *)&ring->words[(head + 8) % RING_WORDS], 1);
}

uint64_t ring_words_used(const struct ring *ring)
{
	uint64_t tail = atomic_load_explicit(&ring->tail, memory_order_acquire);

	return atomic_load_explicit(&ring->head, memory_order_relaxed) - tail;
}

void ring_post(struct ring *ring, const void *value, size_t size)
{
	uint64_t checksum = HASH_SEED;
	size_t count = size / sizeof(uint64_t);

	for (size_t i = 0; i < count; i++) {
		checksum = hash_word(checksum, word_at(value, i));
		atomic_store_explicit(&ring->board[i], word_at(value, i), memory_order_relaxed);
	}
	atomic_store_explicit(&ring->board[count], checksum, memory_order_release);
}

bool ring_is_abandoned(const struct ring *ring)
{
	uint32_t recorder = atomic_load_explicit(&ring->recorder, memory_order_relaxed);

	if (recorder)
		return recorder & FUTEX_OWNER_DIED;
	return atomic_load_explicit(&ring->dropped, memory_order_relaxed) != 0;
}
