#include "common/sample_signal.h"

#include <stddef.h>

static struct {
	int number;
	signal_handler *handler;
	struct sigaction before;
} held;

static bool is_handled(const struct sigaction *action)
{
	return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

/*
 * Go runs code on stacks of 2 kB, which a signal frame would overrun, and so moves its SIGURG
 * handler to the signal stack. Ours cannot go there: Ruby frees a thread's signal stack while the
 * thread still runs.
 */
static bool has_small_stacks(void)
{
	struct sigaction action;

	return sigaction(SIGURG, NULL, &action) == 0 && is_handled(&action) &&
	       action.sa_flags & SA_ONSTACK;
}

int sample_signal_claim(signal_handler *handler, const char **refusal)
{
	static const int candidates[] = { SIGURG, SIGWINCH };
	struct sigaction ours = { .sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART };

	/* Another copy of the agent may sample by the other one, and must not interrupt a walk. */
	sigemptyset(&ours.sa_mask);
	for (size_t i = 0; i < sizeof(candidates) / sizeof(*candidates); i++)
		sigaddset(&ours.sa_mask, candidates[i]);
	sample_signal_release();
	*refusal = "the program handles SIGURG on a signal stack, as a library written in Go does, "
		   "so a thread's own stack may be too small for a sample";
	if (has_small_stacks())
		return 0;
	for (size_t i = 0; i < sizeof(candidates) / sizeof(*candidates); i++) {
		if (sigaction(candidates[i], NULL, &held.before) != 0 || is_handled(&held.before) ||
		    sigaction(candidates[i], &ours, &held.before) != 0)
			continue;
		held.handler = handler;
		held.number = candidates[i];
		return held.number;
	}
	*refusal = "the program or another pausewatch handles both SIGURG and SIGWINCH, and "
		   "sampling needs one of them";
	return 0;
}

static bool is_ours(void)
{
	struct sigaction action;

	return held.number && sigaction(held.number, NULL, &action) == 0 &&
	       action.sa_sigaction == held.handler;
}

bool sample_signal_is_held(void)
{
	return is_ours() && (held.number == SIGURG || !has_small_stacks());
}

void sample_signal_release(void)
{
	if (is_ours())
		sigaction(held.number, &held.before, NULL);
	held.number = 0;
}
