/*
 * Each library's calls of malloc, calloc, realloc and free come here, and go on to the allocator
 * that the process has, be that glibc's or a preloaded one. Each thread counts down the bytes that
 * it takes, and samples the block in which the count runs out. The distances are random, so that no
 * rhythm of the program can hide a line.
 *
 * Rules: these functions run on any thread, also inside the collector and without the VM lock.
 * Apart from the call that they pass on, they are hook-safe, and keep errno.
 */
#include "ruby/allocations/malloc_sampler.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

#include "common/profile.h"
#include "common/session.h"
#include "ruby/allocations/import_slots.h"
#include "ruby/allocations/live_blocks.h"
#include "ruby/allocations/object_sampler.h"
#include "ruby/allocations/random.h"
#include "ruby/sampling/sampling.h"
#include "ruby/vm.h"

/* The mean bytes between samples. A deep stack costs more to walk, so it is walked less often. */
#define LEAST_DISTANCE ((int64_t)256 << 10)
#define DISTANCE_A_FRAME ((int64_t)2 << 10)
#define CALLS_A_TICK 32
/* Ruby calls calloc once for each new page of its heap, which may be the only sign of objects. */
#define CALLS_A_CALLOC 16

/* Any other model may allocate at first use. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
	size_t bytes_left;
	int64_t distance; /* The mean with which bytes_left was drawn. */
	uint64_t random; /* 0 in a new thread. */
	int calls_left;
	bool in_job;
} own;

static struct {
	_Atomic bool on, survivors_are_due, lacked_room;
	_Atomic int mean_depth;
	_Atomic uint32_t majors, swept_majors;
	bool redirected, noted_lack;
	uint32_t survivors[WIRE_MOST_BLOCKS];
} bytes;

static size_t draw_distance(void)
{
	own.distance = LEAST_DISTANCE + DISTANCE_A_FRAME * bytes.mean_depth;
	return (size_t)(own.distance / 2 + random_below(&own.random, own.distance));
}

/* A thread starts at a random point between two samples, or short ones would never have any. */
static void start_thread(void)
{
	own.random = hash_word((uint64_t)monotonic_ns(), (uintptr_t)&own);
	for (size_t distance = 0; own.bytes_left >= distance;) {
		distance = draw_distance();
		own.bytes_left = (size_t)random_below(&own.random, own.distance * 3 / 2);
	}
}

/* The bytes that a block stands for; 0 if it is not sampled. A large one stands for itself. */
static int64_t weigh(size_t size)
{
	int64_t weight = 0;

	if (size >= (size_t)LEAST_DISTANCE)
		return (int64_t)size;
	for (; own.bytes_left < size; own.bytes_left += draw_distance())
		weight += own.distance;
	own.bytes_left -= size;
	return weight;
}

static void send_block(const void *block, int64_t weight, int64_t new_bytes)
{
	struct wire_block live = { live_blocks_add(block, bytes.majors),
				   (uint32_t)measure_min((weight + 512) >> 10, UINT32_MAX) };

	if (!live.id)
		bytes.lacked_room = true;
	bytes.mean_depth += (sampling_take_bytes(new_bytes, live) - bytes.mean_depth) / 16;
}

/* Only what a block has grown by counts as allocated, while all of it can stay live. */
static __attribute__((noinline)) void *account(void *block, size_t size, size_t old_size)
{
	int saved_errno = errno;
	bool is_watched = block && bytes.on && !own.in_job && session_ring();

	if (!own.random)
		start_thread();

	int64_t weight = weigh(size);
	if (is_watched && weight)
		send_block(block, weight,
			   size > old_size ? (int64_t)((double)weight * (double)(size - old_size) /
						       (double)size)
					   : 0);
	if (own.calls_left < 0) {
		own.calls_left = CALLS_A_TICK;
		if (is_watched && ruby_native_thread_p() && ruby_thread_has_gvl_p() &&
		    !rb_during_gc())
			object_sampler_tick();
	}
	/* A program that never collects learns here that the recorder has gone. */
	if (weight && bytes.on && !session_ring() && ruby_native_thread_p())
		vm_request_job();
	errno = saved_errno;
	return block;
}

/* True of most calls, which need no more than this. */
static inline bool count_down(size_t size, int calls)
{
	if ((own.calls_left -= calls) < 0 || size > own.bytes_left ||
	    size >= (size_t)LEAST_DISTANCE)
		return false;
	own.bytes_left -= size;
	return true;
}

static inline void forget(const void *block)
{
	if (live_blocks_may_hold(block))
		live_blocks_remove(block);
}

static void *on_malloc(size_t size)
{
	return count_down(size, 1) ? malloc(size) : account(malloc(size), size, 0);
}

static void *on_calloc(size_t count, size_t size)
{
	return count_down(count * size, CALLS_A_CALLOC)
		       ? calloc(count, size)
		       : account(calloc(count, size), count * size, 0);
}

static void *on_realloc(void *block, size_t size)
{
	forget(block);
	if (count_down(size, 1))
		return realloc(block, size);

	size_t old_size = block ? malloc_usable_size(block) : 0;
	return account(realloc(block, size), size, old_size);
}

static void *on_reallocarray(void *block, size_t count, size_t size)
{
	size_t product;

	return __builtin_mul_overflow(count, size, &product) ? reallocarray(block, count, size)
							     : on_realloc(block, product);
}

static void on_free(void *block)
{
	forget(block);
	free(block);
}

/* Libraries from glibc 2.43 on may call free_sized. malloc_sampler_start looks for it. */
static struct redirection redirections[] = {
	{ "malloc", malloc, on_malloc },    { "calloc", calloc, on_calloc },
	{ "realloc", realloc, on_realloc }, { "reallocarray", reallocarray, on_reallocarray },
	{ "free", free, on_free },          { "free_sized", NULL, on_free },
};

static struct import_slots slots = { .redirections = redirections,
				     .count = sizeof(redirections) / sizeof(*redirections),
				     .vital = rb_during_gc };

void malloc_sampler_start(void)
{
	live_blocks_clear();
	bytes.survivors_are_due = bytes.lacked_room = bytes.noted_lack = false;
	own.random = own.bytes_left = 0; /* Or a forked child would repeat its parent's samples. */
	own.calls_left = 0;
	bytes.redirected = true;
	redirections[slots.count - 1].original = dlsym(RTLD_DEFAULT, "free_sized");
	dlerror();
	import_slots_redirect(&slots);
	if (slots.loads && !slots.vital_is_redirected) {
		malloc_sampler_stop();
		profile_send_note(NOTE_WARNING, "bytes_not_sampled",
				  "Bytes were not sampled: this Ruby's calls of malloc cannot be "
				  "redirected, as when its allocator is linked into it.");
		return;
	}
	bytes.on = true;
}

void malloc_sampler_stop(void)
{
	bytes.on = own.in_job = false;
	if (bytes.redirected)
		import_slots_restore(&slots);
	bytes.redirected = false;
}

void malloc_sampler_begin_job(void)
{
	own.in_job = bytes.on;
}

void malloc_sampler_end_job(void)
{
	own.in_job = false;
	if (!bytes.on)
		return;
	import_slots_redirect(&slots);
	if (atomic_exchange(&bytes.survivors_are_due, false))
		profile_send_survivors(bytes.survivors,
				       live_blocks_list(bytes.swept_majors, bytes.survivors),
				       monotonic_ns(), true);
	if (bytes.lacked_room && !bytes.noted_lack) {
		bytes.noted_lack = true;
		profile_send_note(NOTE_WARNING, "retained_incomplete",
				  "Too many sampled blocks were live to follow them all, so "
				  "retained bytes are too low.");
	}
}

void malloc_sampler_on_major(void)
{
	bytes.majors++;
}

void malloc_sampler_request_survivors(void)
{
	bytes.swept_majors = bytes.majors;
	bytes.survivors_are_due = true;
	vm_request_job();
}

void malloc_sampler_abandon(void)
{
	bytes.on = false;
}
