/*
 * The sampler's clocks run all the time, so that a pause of any length has a fair chance of a
 * sample and the hooks make no system call to set them. Outside a pause the handler does nothing.
 *
 * Rules: a thread claims a slot when its pause begins, and gives it back at the end. In between,
 * only its own hooks and its own signal handler touch the slot, and the handler only while
 * `stack_top` is set. Both copy registers and stack bytes, and follow no pointer. They read no
 * higher than the start of the machine stack that Ruby itself scans for roots.
 *
 * GC events matter more than samples, so samples leave half of the ring to them.
 */
#include "ruby/native/native.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/sampler.h"
#include "common/session.h"
#include "ruby/processor.h"
#include "ruby/sampling/stack_walk.h"
#include "ruby/vm.h"
#include "wire/clock.h"
#include "wire/native.h"

#define MOST_COLLECTING_THREADS 64
/* Enough for the frames from our hook up to the caller of the collector, even without -O. */
#define ENTRY_BYTES 2048
/* The collector does not recurse, so a stack pointer further down is on another stack. */
#define DEEPEST_BYTES 65536
#define FULLEST_FOR_STACKS (RING_WORDS * 3 / 8)
#define FULLEST_FOR_SAMPLES (RING_WORDS / 2)
#define REFRESH_NS (50 * NS_PER_MS)

struct slot {
	_Atomic uintptr_t stack_top;
	_Atomic bool sweeping;
	bool entry_is_sent;
	size_t entry_bytes;
	struct {
		struct wire_native head;
		char stack[ENTRY_BYTES];
	} entry;
	struct {
		struct wire_native head;
		char stack[WIRE_NATIVE_MOST_STACK];
	} sample;
};

static struct {
	_Atomic bool on;
	_Atomic int64_t lost_ns, refreshed_ns;
	_Atomic uint32_t owners[MOST_COLLECTING_THREADS];
	struct slot slots[MOST_COLLECTING_THREADS]; /* Only those that are used take memory. */
} native;

static struct slot *find_slot(uint32_t thread)
{
	for (size_t i = 0; i < MOST_COLLECTING_THREADS; i++)
		if (native.owners[i] == thread)
			return &native.slots[i];
	return NULL;
}

static struct slot *claim_slot(uint32_t thread)
{
	for (size_t i = 0; i < MOST_COLLECTING_THREADS; i++) {
		uint32_t nobody = 0;

		if (atomic_compare_exchange_strong(&native.owners[i], &nobody, thread))
			return &native.slots[i];
	}
	return NULL;
}

static size_t copy_stack(char *out, size_t room, uintptr_t from, uintptr_t top)
{
	size_t size = (top - from < room ? top - from : room) & ~(size_t)7;

	memcpy(out, (const void *)from, size); // NOLINT(performance-no-int-to-ptr)
	return size;
}

static bool is_on_collectors_stack(const struct slot *slot, const ucontext_t *context)
{
	uintptr_t pointer = processor_registers(context).stack;

	return slot->stack_top - pointer <= DEEPEST_BYTES &&
	       pointer - (uintptr_t)context->uc_stack.ss_sp >= context->uc_stack.ss_size;
}

/* Async-signal-safe. */
static void on_native_sample(void *interrupted, struct sample_weight weight)
{
	const ucontext_t *context = interrupted;
	uint32_t thread = (uint32_t)gettid();
	struct slot *slot = find_slot(thread);
	struct ring *ring = session_ring();
	size_t size = 0;

	/* With Ractors, Ruby 3 can drop our hooks in the middle of a pause. */
	if (!ring || !slot || !slot->stack_top || !rb_during_gc())
		return;
	if (ring_words_used(ring) > FULLEST_FOR_SAMPLES) {
		native.lost_ns += weight.ns;
		return;
	}
	slot->sample.head = (struct wire_native){
		.monotonic_ns = monotonic_ns(),
		.weight_ns = weight.ns,
		.thread = thread,
		.sweeping = slot->sweeping,
		.registers = processor_registers(context),
	};
	if (ring_words_used(ring) <= FULLEST_FOR_STACKS && is_on_collectors_stack(slot, context)) {
		slot->entry_is_sent = slot->entry_is_sent ||
				      ring_push(ring, WIRE_NATIVE_ENTRY, &slot->entry,
						sizeof(slot->entry.head) + slot->entry_bytes);
		size = processor_copy_link_register(context, slot->sample.stack);
		size += copy_stack(slot->sample.stack + size, sizeof(slot->sample.stack) - size,
				   slot->sample.head.registers.stack, slot->stack_top);
	}
	ring_push(ring, WIRE_NATIVE_SAMPLE, &slot->sample, sizeof(slot->sample.head) + size);
}

/* Hook-safe. It must have a frame of its own, from which the unwinding starts. */
__attribute__((noinline)) static void begin_pause(struct slot *slot, uint32_t thread)
{
	VALUE *lowest;
	size_t length = ruby_stack_length(&lowest);
	struct wire_registers registers = processor_current_registers();
	uintptr_t top = (uintptr_t)(lowest + length);

	slot->stack_top = 0;
	if (registers.stack < (uintptr_t)lowest || registers.stack > top)
		return;
	slot->entry.head = (struct wire_native){ .thread = thread, .registers = registers };
	slot->entry_bytes =
		copy_stack(slot->entry.stack, sizeof(slot->entry.stack), registers.stack, top);
	slot->entry_is_sent = false;
	slot->stack_top = registers.stack + slot->entry_bytes;
}

static void report_losses(uint64_t fullest)
{
	struct ring *ring = session_ring();

	if (!native.lost_ns || !ring || ring_words_used(ring) > fullest)
		return;

	struct wire_native lost = { .weight_ns = atomic_exchange(&native.lost_ns, 0) };
	ring_push(ring, WIRE_NATIVE_LOST, &lost, sizeof(lost));
}

static void end_pause(struct slot *slot, int64_t now_ns)
{
	slot->stack_top = 0;
	native.owners[slot - native.slots] = 0;
	report_losses(FULLEST_FOR_SAMPLES);
	if (now_ns - native.refreshed_ns > REFRESH_NS) {
		native.refreshed_ns = now_ns;
		vm_request_job();
	}
}

void native_on_gc_event(enum wire_type type, const struct wire_gc_event *event)
{
	if (!native.on)
		return;

	struct slot *slot = find_slot(event->thread);
	if (type == WIRE_GC_ENTER) {
		slot = slot ?: claim_slot(event->thread);
		if (!slot)
			return;
		slot->sweeping = event->phase == WIRE_PHASE_SWEEP;
		begin_pause(slot, event->thread);
	} else if (slot && type == WIRE_GC_EXIT) {
		end_pause(slot, event->monotonic_ns);
	} else if (slot) {
		slot->sweeping = type != WIRE_GC_START;
	}
}

static void forget_pauses(void)
{
	native.on = false;
	native.lost_ns = 0;
	for (size_t i = 0; i < MOST_COLLECTING_THREADS; i++) {
		if (native.owners[i])
			native.slots[i].stack_top = 0;
		native.owners[i] = 0;
	}
}

void native_start(unsigned hz)
{
	struct ring *ring = session_ring();

	if (!hz || !ring)
		return;
	ring_push(ring, WIRE_NATIVE_START, NULL, 0);
	native.on = sampler_join(hz, on_native_sample);
	/* Its handler also takes the fault of a signal that finds no room on a full stack. */
	if (native.on)
		stack_walk_guard(true);
}

void native_stop(void)
{
	if (!native.on)
		return;
	sampler_stop();
	stack_walk_guard(false);
	report_losses(RING_WORDS);
	forget_pauses();
}

void native_refresh(void)
{
	if (native.on)
		sampler_refresh();
}

void native_on_fork_in_child(void)
{
	forget_pauses();
	sampler_forget();
}
