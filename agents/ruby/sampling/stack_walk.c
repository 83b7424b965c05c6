/*
 * A sample's signal can arrive while Ruby is pushing a frame, so a walk may read a wild pointer.
 * While sampling, our SIGSEGV handler is therefore put in front of Ruby's.
 *
 * Rules: only one thread at a time walks from a signal handler, the one whose id is in `walker`;
 * another gives up instead of waiting. A fault on that thread jumps back to the start of its walk.
 * Every other fault goes to Ruby's handler, unchanged. A walk that overlaps a collection is
 * dropped.
 */
#include "ruby/sampling/stack_walk.h"

#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "common/sampler.h"
#include "ruby/processor.h"
#include "ruby/vm.h"
#include "wire/clock.h"

#define WALKER_PATIENCE_NS (100 * NS_PER_MS)

static _Atomic pid_t walker;
static sigjmp_buf way_out;
static struct sigaction rubys_handler;
static bool is_installed;

static void walk(struct ruby_stack *stack)
{
	stack->depth = rb_profile_frames(0, STACK_MOST_FRAMES, stack->frames, stack->lines);
}

/* Ruby 3.3 and 3.4 withhold the line of a compiled innermost frame; here it is current. */
void stack_walk(struct ruby_stack *stack)
{
	walk(stack);
	if (stack->depth && !stack->lines[0] && rb_profile_frame_path(stack->frames[0]) != vm_nil)
		stack->lines[0] = rb_sourceline();
}

/*
 * The kernel raises SIGSEGV when a nearly full stack has no room for a sample's signal frame. It
 * does so for a general protection fault too, which is the program's own.
 */
static bool is_undelivered_signal(const siginfo_t *info, const ucontext_t *context)
{
	return info->si_code == SI_KERNEL && !processor_is_protection_fault(context);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
	static _Atomic int64_t undelivered_ns;
	sigset_t fault;

	/* A real fault would come again at once, and then goes to Ruby. */
	if (is_undelivered_signal(info, context) && monotonic_ns() - undelivered_ns > NS_PER_MS) {
		undelivered_ns = monotonic_ns();
		sampler_announce_lost_signal();
		vm_request_job();
		return;
	}
	if (walker != gettid()) {
		rubys_handler.sa_sigaction(number, info, context);
		return;
	}
	sigemptyset(&fault);
	sigaddset(&fault, number);
	sigprocmask(SIG_UNBLOCK, &fault, NULL);
	siglongjmp(way_out, 1);
}

void stack_walk_guard(bool on)
{
	struct sigaction current;

	walker = 0; /* After a fork, it may name a thread of the parent. */
	if (sigaction(SIGSEGV, NULL, &current) != 0 || on == (current.sa_sigaction == on_fault))
		return;
	/* A handler that was put over ours passes faults to us; we must not pass them back. */
	if (on && current.sa_flags & SA_SIGINFO &&
	    (!is_installed || rubys_handler.sa_sigaction == current.sa_sigaction)) {
		rubys_handler = current;
		current.sa_sigaction = on_fault;
		is_installed = sigaction(SIGSEGV, &current, NULL) == 0;
	} else if (!on) {
		is_installed = sigaction(SIGSEGV, &rubys_handler, NULL) != 0;
	}
}

/*
 * Ruby says that a thread has the VM lock while it is only waiting for it, so a walk can overlap
 * another thread's collection. It takes microseconds and has had all of the marking to finish, so
 * this waits only if the walker lost its processor in mid-walk.
 */
void stack_walk_let_finish(void)
{
	for (int64_t start_ns = walker ? monotonic_ns() : 0;
	     walker && monotonic_ns() - start_ns < WALKER_PATIENCE_NS;)
		sched_yield();
}

static bool walk_guarded(struct ruby_stack *stack, void (*walk_it)(struct ruby_stack *))
{
	pid_t nobody = 0;

	stack->depth = 0;
	if (!atomic_compare_exchange_strong(&walker, &nobody, gettid()))
		return false;
	if (sigsetjmp(way_out, false))
		stack->depth = 0;
	else if (!rb_during_gc())
		walk_it(stack);
	/* A collection that began meanwhile may have marked the slot before it was filled. */
	if (rb_during_gc())
		stack->depth = 0;
	walker = 0;
	return stack->depth > 0;
}

bool stack_walk_interrupted(struct ruby_stack *stack)
{
	return walk_guarded(stack, walk);
}

bool stack_walk_in_call(struct ruby_stack *stack)
{
	return walk_guarded(stack, stack_walk);
}

bool stack_equals(const struct ruby_stack *a, const struct ruby_stack *b)
{
	size_t depth = (size_t)a->depth;

	return a->depth == b->depth && !memcmp(a->lines, b->lines, depth * sizeof(*a->lines)) &&
	       !memcmp(a->frames, b->frames, depth * sizeof(*a->frames));
}
