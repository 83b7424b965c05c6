#include "bench/orphans.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/procfs.h"

/* Children that we had before any job, as when a shell started us by exec. We never kill these. */
static struct pid_list inherited;

void orphans_adopt(void)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	procfs_children(getpid(), &inherited);
}

void orphans_kill(void)
{
	siginfo_t any;
	bool found = true;

	while (found && waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) == 0) {
		CLEANUP(pid_list_deinit) struct pid_list children = { 0 };

		found = false;
		procfs_children(getpid(), &children);
		ARRAY_FOR_EACH(child, children) {
			if (!pid_list_has(&inherited, *child) && kill(*child, SIGKILL) == 0) {
				waitpid(*child, NULL, 0);
				found = true;
			}
		}
	}
}
