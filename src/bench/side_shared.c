#include "bench/side_shared.h"

#include <sched.h>
#include <sys/signalfd.h>

#include "bench/orphans.h"

static struct error *choose_cpu(int wanted, int *cpu)
{
	cpu_set_t allowed;

	*cpu = wanted == BENCH_ANY_CPU ? sched_getcpu() : wanted;
	if (wanted >= 0 && sched_getaffinity(0, sizeof(allowed), &allowed) == 0 &&
	    !CPU_ISSET(wanted, &allowed))
		return error_new("CPU %d is not available to this process; name another with --cpu",
				 wanted);
	return NULL;
}

struct error *side_shared_open(struct side_shared *shared, int cpu)
{
	static const int watched[] = { SIGINT, SIGTERM, SIGQUIT, SIGCHLD };
	static const int unless_ignored[] = { SIGHUP, SIGPIPE };
	sigset_t signals;

	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(watched); i++)
		sigaddset(&signals, watched[i]);
	/* Under nohup, a hang-up must stay ignored. */
	for (size_t i = 0; i < ARRAY_SIZE(unless_ignored); i++) {
		struct sigaction current;

		if (sigaction(unless_ignored[i], NULL, &current) == 0 &&
		    current.sa_handler != SIG_IGN)
			sigaddset(&signals, unless_ignored[i]);
	}
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, &shared->child_signal_mask);
	shared->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (shared->signal_fd < 0)
		return error_from_errno("cannot watch for signals");
	orphans_adopt();

	return choose_cpu(cpu, &shared->cpu);
}

void side_shared_close(struct side_shared *shared)
{
	memory_watch_deinit(&shared->memory);
	closep(&shared->signal_fd);
	sigprocmask(SIG_SETMASK, &shared->child_signal_mask, NULL);
}
