/*
 * A sample is taken in three steps:
 *
 * 1. The signal handler, a hook or malloc claims a slot of pending_samples, walks the stack into
 *    it, publishes it and asks for the postponed job. It does not allocate, and reads no names.
 * 2. Until the job runs, the agent's mark function keeps the slot's frames alive and in place.
 * 3. The job, at a safe point and with the VM lock, names the frames, sends the sample and frees
 *    the slot.
 *
 * If no slot is free or a walk faults, the sample is sent at once without a stack, so its time
 * still counts.
 *
 * The job may walk the stack again. The interpreter keeps its line current, so there the handler's
 * walk is right, and the job's would blame a short method's `end`. Compiled code stores its line
 * only when it calls out, so under a JIT the job's walk is the better one, unless the sample fell
 * in a C function.
 */
#include "ruby/sampling/sampling.h"

#include <string.h>
#include <unistd.h>

#include "common/profile.h"
#include "common/sampler.h"
#include "common/session.h"
#include "ruby/allocations/allocations.h"
#include "ruby/gc/gc_counters.h"
#include "ruby/sampling/frame_names.h"
#include "ruby/sampling/open_pauses.h"
#include "ruby/sampling/pending_samples.h"
#include "ruby/vm.h"

#define JIT_CHECK_NS (10 * NS_PER_MS)

static struct {
	_Atomic bool on;
	bool prepared, jit_is_on, of_cpu, of_allocations;
	int64_t jit_checked_ns;
	struct ruby_stack here; /* The job's own walk. */
	struct profile_allocation named;
} sampling;

static struct pending_sample *begin_sample(enum sample_type type, int64_t ns,
					   struct sample_weight weight)
{
	struct pending_sample *sample = pending_claim();

	if (sample)
		sample->head = profile_sample_head(type, ns, weight);
	return sample;
}

/* Async-signal-safe. Without the VM lock a walk could meet a compaction, so the job walks. */
static void on_cpu_sample(void *, struct sample_weight weight)
{
	bool is_ruby = ruby_native_thread_p(), has_lock = is_ruby && ruby_thread_has_gvl_p();

	if (!is_ruby || (has_lock && rb_during_gc())) {
		profile_send_bare_sample(is_ruby ? SAMPLE_GC : SAMPLE_NATIVE, weight);
		return;
	}

	struct pending_sample *sample = begin_sample(SAMPLE_CODE, monotonic_ns(), weight);
	if (sample && (!has_lock || stack_walk_interrupted(&sample->stack))) {
		sample->walked = has_lock;
		pending_publish(sample);
		vm_request_job();
		return;
	}
	if (sample)
		pending_free(sample);
	profile_send_bare_sample(SAMPLE_FAILED, weight);
}

static int publish_allocation(struct pending_sample *sample)
{
	int depth = sample->stack.depth;

	sample->is_allocation = true;
	pending_publish(sample);
	vm_request_job();
	return depth;
}

int sampling_take_objects(int64_t objects, uint16_t count, VALUE klass)
{
	struct pending_sample *sample = begin_sample(SAMPLE_CODE, monotonic_ns(), NO_WEIGHT);

	if (!sample) {
		profile_send_bare_allocation(SAMPLE_FAILED,
					     &(struct wire_allocation){ .objects = objects });
		return 0;
	}
	sample->head.count = count;
	sample->allocation.objects = objects;
	sample->allocation.klass = klass;
	sample->walked = true;
	if (klass || rb_during_gc())
		stack_walk(&sample->stack);
	else
		stack_walk_in_call(&sample->stack);
	return publish_allocation(sample);
}

int sampling_take_bytes(int64_t bytes, struct wire_block block)
{
	bool is_ruby = ruby_native_thread_p(), has_lock = is_ruby && ruby_thread_has_gvl_p();
	bool in_gc = has_lock && rb_during_gc();
	struct pending_sample *sample =
		is_ruby && !in_gc ? begin_sample(SAMPLE_CODE, monotonic_ns(), NO_WEIGHT) : NULL;

	if (!sample) {
		profile_send_bare_allocation(
			in_gc     ? SAMPLE_GC
			: is_ruby ? SAMPLE_FAILED
				  : SAMPLE_NATIVE,
			&(struct wire_allocation){ .bytes = bytes, .blocks = { block } });
		return 0;
	}
	sample->allocation.bytes = bytes;
	sample->allocation.blocks[0] = block;
	sample->allocation.block_count = block.id != 0;
	sample->walked = has_lock;
	if (has_lock)
		stack_walk_in_call(&sample->stack);
	return publish_allocation(sample);
}

/* Samples of allocations tell more than the later steps of a collection, and cost less. */
static bool pause_needs_stack(void)
{
	struct wire_gc_event state;

	if (!sampling.of_allocations)
		return true;
	gc_counters_read_state(&state);
	return state.phase == WIRE_PHASE_NONE;
}

void sampling_on_pause_begin(int64_t ns)
{
	struct open_pause *pause = sampling.on && pause_needs_stack() ? open_pause_begin() : NULL;

	if (!pause)
		return;
	pause->start_ns = ns;
	pause->sample = pause->sample ?: begin_sample(SAMPLE_PAUSE, ns, NO_WEIGHT);
	if (pause->sample) {
		pause->sample->walked = true;
		stack_walk(&pause->sample->stack);
	}
}

void sampling_on_pause_end(int64_t ns, bool counts)
{
	struct open_pause pause;

	if (gc_account_is_of_current_heap())
		allocations_on_pause_end();
	if (!sampling.on || !open_pause_end(&pause))
		return;
	if (pause.sample && !counts) {
		pending_free(pause.sample);
	} else if (pause.sample) {
		pause.sample->head.weight_ns = ns - pause.start_ns;
		pending_publish(pause.sample);
		vm_request_job();
	} else if (counts) {
		profile_send_bare_sample(SAMPLE_PAUSE,
					 (struct sample_weight){ .ns = ns - pause.start_ns });
	}
}

static bool is_on_our_stack(VALUE frame)
{
	stack_walk(&sampling.here);
	for (int i = 0; i < sampling.here.depth; i++)
		if (sampling.here.frames[i] == frame)
			return true;
	return false;
}

/* Returns the number of innermost frames to leave out. */
static int settle_stack(struct pending_sample *sample)
{
	struct ruby_stack *stack = &sample->stack;
	bool ours = sample->head.thread == (uint32_t)gettid();

	if (sample->head.type != SAMPLE_CODE || (sample->is_allocation && sample->walked))
		return 0;
	if (!sample->walked && !ours) {
		sample->head.type = SAMPLE_NATIVE;
	} else if (ours &&
		   (!sample->walked || (sampling.jit_is_on &&
					(stack->lines[0] || is_on_our_stack(stack->frames[0]))))) {
		stack_walk(stack);
	} else if (stack->lines[0] && !frame_names_know(stack->frames[0])) {
		/*
		 * Ruby runs postponed jobs before a method returns. If the sampled frame is no
		 * longer on the stack, the signal saw a half-pushed frame: drop it.
		 */
		return !(ours && is_on_our_stack(stack->frames[0]));
	}
	return 0;
}

static void send_allocation(const struct pending_allocation *allocation, size_t depth)
{
	struct wire_allocation *what = &sampling.named.what;

	*what = (struct wire_allocation){ .objects = allocation->objects,
					  .bytes = allocation->bytes };
	memcpy(what->blocks, allocation->blocks, allocation->block_count * sizeof(*what->blocks));
	if (allocation->klass)
		frame_names_class(allocation->klass, what->label, sizeof(what->label));
	profile_send_allocation(&sampling.named, depth);
}

static void send_sample(struct pending_sample *sample)
{
	struct profile_sample *named = &sampling.named.sample;
	const struct ruby_stack *stack = &sample->stack;
	size_t depth = 0;

	frame_names_prepare();
	for (int i = settle_stack(sample); i < stack->depth; i++) {
		struct wire_call *call = &named->calls[depth++];

		call->line = stack->lines[i] > 0 ? (uint32_t)stack->lines[i] : 0;
		if (!frame_names_key(stack->frames[i], &call->key)) {
			depth = 0;
			break;
		}
	}
	named->head = sample->head;
	/* Ruby also allocates while no code runs, as when it compiles the main script. */
	if (!depth && sample->head.type == SAMPLE_CODE && (stack->depth || !sample->is_allocation))
		named->head.type = SAMPLE_FAILED;
	if (sample->is_allocation)
		send_allocation(&sample->allocation, depth);
	else
		profile_send_sample(named, depth);
}

/* A program can turn its JIT on at any time, as Rails does. */
static void look_for_jit(void)
{
	if (!sampling.of_cpu || sampling.jit_is_on ||
	    monotonic_ns() - sampling.jit_checked_ns < JIT_CHECK_NS)
		return;
	sampling.jit_checked_ns = monotonic_ns();
	sampling.jit_is_on = vm_description_has("+YJIT") || vm_description_has("+ZJIT");
	if (sampling.jit_is_on)
		profile_send_note(
			NOTE_INFO, "jit_lines",
			"Under a JIT a line is known only at a call or a loop's end, so "
			"CPU time in straight code goes to the next of those, or to the "
			"method's `end`. The JIT's own time goes to the line that it "
			"compiles. A sample sends its method back to the interpreter until it "
			"returns, so a long method's later lines can get too much; a lower "
			"--rate lessens that.");
}

void sampling_flush(void)
{
	if (!sampling.on)
		return;
	allocations_begin_job();
	sampler_refresh();
	look_for_jit();
	/* Naming allocates, and under GC.stress each allocation brings another sample. */
	struct pending_sample *sample;
	for (int sent = 0; sent < 256 && (sample = pending_take()); sent++) {
		send_sample(sample);
		pending_free(sample);
	}
	allocations_end_job();
}

static void on_vm_exit(void *)
{
	sampling.on = false;
	sampler_stop();
	allocations_abandon();
}

void sampling_start(const struct agent_request *asked)
{
	sampling_stop();
	if (!request_needs_stacks(asked))
		return;
	if (!sampling.prepared)
		ruby_vm_at_exit(on_vm_exit);
	sampling.prepared = true;
	sampling.of_cpu = asked->sample_hz;
	sampling.of_allocations = asked->allocations;
	sampling.jit_is_on = false;
	sampling.jit_checked_ns = 0;
	look_for_jit();
	sampling.on = true;
	stack_walk_guard(true);
	sampler_start(asked, on_cpu_sample);
	if (asked->allocations)
		allocations_start();
}

void sampling_stop(void)
{
	if (!sampling.prepared)
		return;
	sampling.on = false;
	sampler_stop();
	allocations_stop();
	stack_walk_guard(false);
	open_pauses_forget();
	pending_free_all();
	frame_names_reset();
}

void sampling_give_up(void)
{
	if (sampling.on)
		profile_send_note(NOTE_WARNING, "sampling_stopped",
				  "Sampling stopped partway: Ruby raised an error in the agent.");
	sampling_stop();
}

void sampling_on_fork_in_child(void)
{
	sampling.on = false;
	sampler_forget();
	allocations_abandon();
}
