#include "bench/server/process_tree.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "os/process_memory.h"
#include "os/procfs.h"

static struct pid_list tree_of(pid_t root)
{
	struct pid_list tree = { 0 };

	*ARRAY_PUSH(tree) = root;
	for (size_t i = 0; i < tree.count; i++)
		procfs_children(tree.items[i], &tree);
	return tree;
}

static int64_t sum_over_tree(pid_t root, int64_t (*figure)(pid_t pid))
{
	CLEANUP(pid_list_deinit) struct pid_list tree = tree_of(root);
	int64_t sum = UNMEASURED;

	ARRAY_FOR_EACH(pid, tree)
		measure_add(&sum, figure(*pid));
	return sum;
}

int64_t process_tree_pss_bytes(pid_t root)
{
	return sum_over_tree(root, process_proportional_bytes);
}

static int64_t ended_children_cpu_ns(pid_t pid)
{
	/* As proc_pid_stat(5) numbers them. The name, which is field 2, may hold spaces. */
	enum { NAME = 2, CUTIME = 16, CSTIME = 17 };
	CLEANUP_FREE char *stat = procfs_read(pid, "stat");
	const char *at = stat ? strrchr(stat, ')') : NULL;
	int64_t ticks = 0;

	for (int field = NAME + 1; at && field <= CSTIME; field++) {
		at = strchr(at + 1, ' ');
		ticks += at && field >= CUTIME ? strtoll(at, NULL, 10) : 0;
	}
	return at ? ticks * (NS_PER_S / sysconf(_SC_CLK_TCK)) : UNMEASURED;
}

static int64_t cpu_ns_of(pid_t pid)
{
	int64_t children_ns = ended_children_cpu_ns(pid);
	clockid_t clock;
	struct timespec own;

	if (!measured(children_ns) || clock_getcpuclockid(pid, &clock) ||
	    clock_gettime(clock, &own))
		return UNMEASURED;
	return children_ns + own.tv_sec * NS_PER_S + own.tv_nsec;
}

int64_t process_tree_cpu_ns(pid_t root)
{
	return sum_over_tree(root, cpu_ns_of);
}

static int64_t running_threads(pid_t pid)
{
	CLEANUP(pid_list_deinit) struct pid_list threads = { 0 };
	int64_t running = 0;

	procfs_threads(pid, &threads);
	ARRAY_FOR_EACH(thread, threads)
		running += procfs_state(*thread) == 'R';
	return running;
}

bool process_tree_is_idle(pid_t root)
{
	return sum_over_tree(root, running_threads) == 0;
}
