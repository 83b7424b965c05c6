/*
 * A slot is FREE, OWNED by the one caller whose compare-and-swap took it, or WAITING for the job.
 * Only its owner reads or writes a slot, and hands it on by storing the next state. Nobody waits
 * for a slot, so a handler may interrupt any of these functions. The mark function alone reads
 * slots that it does not own, so it marks conservatively.
 */
#include "ruby/sampling/pending_samples.h"

#include <stdatomic.h>

#define SLOTS 128

enum { FREE, OWNED, WAITING };

static struct pending_sample slots[SLOTS];
static _Atomic size_t used; /* No slot past this was ever touched, so those take no memory. */

static bool take_over(struct pending_sample *sample, int from)
{
	return sample->state == from &&
	       atomic_compare_exchange_strong(&sample->state, &from, OWNED);
}

struct pending_sample *pending_claim(void)
{
	for (size_t i = 0; i < SLOTS; i++) {
		if (!take_over(&slots[i], FREE))
			continue;
		for (size_t seen = used;
		     seen <= i && !atomic_compare_exchange_weak(&used, &seen, i + 1);)
			continue;
		return &slots[i];
	}
	return NULL;
}

static bool can_join_allocations(const struct pending_allocation *earlier,
				 const struct pending_allocation *later)
{
	return earlier->klass == later->klass && !earlier->objects == !later->objects &&
	       !earlier->bytes == !later->bytes &&
	       earlier->block_count + later->block_count <= WIRE_BLOCKS_A_SAMPLE;
}

static bool can_join(const struct pending_sample *earlier, const struct pending_sample *sample)
{
	return earlier->head.thread == sample->head.thread &&
	       earlier->head.type == sample->head.type && earlier->walked == sample->walked &&
	       earlier->head.skipped == sample->head.skipped &&
	       earlier->head.count + sample->head.count <= UINT16_MAX &&
	       earlier->is_allocation == sample->is_allocation &&
	       can_join_allocations(&earlier->allocation, &sample->allocation) &&
	       stack_equals(&earlier->stack, &sample->stack);
}

static void join(struct pending_sample *earlier, const struct pending_sample *sample)
{
	struct pending_allocation *sum = &earlier->allocation;

	earlier->head.count += sample->head.count;
	earlier->head.weight_ns += sample->head.weight_ns;
	sum->objects += sample->allocation.objects;
	sum->bytes += sample->allocation.bytes;
	for (size_t i = 0; i < sample->allocation.block_count; i++)
		sum->blocks[sum->block_count++] = sample->allocation.blocks[i];
}

void pending_publish(struct pending_sample *sample)
{
	for (struct pending_sample *earlier = slots; earlier < slots + used; earlier++) {
		if (!take_over(earlier, WAITING))
			continue;
		bool joins = can_join(earlier, sample);

		if (joins)
			join(earlier, sample);
		earlier->state = WAITING;
		if (joins) {
			pending_free(sample);
			return;
		}
	}
	sample->state = WAITING;
}

struct pending_sample *pending_take(void)
{
	for (size_t i = 0; i < used; i++)
		if (take_over(&slots[i], WAITING))
			return &slots[i];
	return NULL;
}

void pending_free(struct pending_sample *sample)
{
	sample->stack.depth = 0;
	sample->is_allocation = false;
	sample->allocation = (struct pending_allocation){ 0 };
	sample->state = FREE;
}

void pending_free_all(void)
{
	for (size_t i = 0; i < used; i++)
		pending_free(&slots[i]);
}

void pending_mark(void)
{
	for (size_t i = 0; i < used; i++) {
		if (slots[i].allocation.klass)
			rb_gc_mark_maybe(slots[i].allocation.klass);
		for (int frame = 0; frame < slots[i].stack.depth; frame++)
			rb_gc_mark_maybe(slots[i].stack.frames[frame]);
	}
}
