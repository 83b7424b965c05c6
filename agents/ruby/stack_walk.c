#include "ruby/stack_walk.h"

#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static _Atomic pid_t walker;
static sigjmp_buf way_out;

void stack_walk(struct ruby_stack *stack)
{
	stack->depth = rb_profile_frames(0, STACK_MOST_FRAMES, stack->frames, stack->lines);
}

/* Another thread's fault comes again when we return, and then finds Ruby's handler back in place.
 */
static void on_fault(int)
{
	if (walker == gettid())
		siglongjmp(way_out, 1); // NOLINT(bugprone-signal-handler,cert-sig30-c)
}

bool stack_walk_interrupted(struct ruby_stack *stack)
{
	static const struct sigaction guard = { .sa_handler = on_fault,
						.sa_flags = SA_NODEFER | SA_ONSTACK };
	static struct sigaction rubys;
	pid_t nobody = 0;

	stack->depth = 0;
	if (!atomic_compare_exchange_strong(&walker, &nobody, gettid()))
		return false;
	sigaction(SIGSEGV, &guard, &rubys);
	if (!sigsetjmp(way_out, false))
		stack_walk(stack);
	sigaction(SIGSEGV, &rubys, NULL);
	walker = 0;
	return stack->depth > 0;
}

bool stack_equals(const struct ruby_stack *a, const struct ruby_stack *b)
{
	size_t depth = (size_t)a->depth;

	return a->depth == b->depth && !memcmp(a->lines, b->lines, depth * sizeof(*a->lines)) &&
	       !memcmp(a->frames, b->frames, depth * sizeof(*a->frames));
}
