#include "capture/timeline.h"

#include "os/procfs.h"

struct process timeline_describe(const struct timeline *timeline, pid_t pid, const char *runtime,
				 const char *origin)
{
	struct process process = process_new(0);

	process.pid = pid;
	process.parent_pid = measure_checked(procfs_status(pid, "PPid"));
	process.title = procfs_title(pid);
	process.runtime = must_strdup(runtime);
	process.origin = must_strdup(origin);
	process.start_ns = process.end_ns = timeline_now(timeline);
	return process;
}

void timeline_announce(struct timeline *timeline, struct process *process)
{
	process->id = ++timeline->process_count;
	process->epoch_ns = timeline->epoch_ns;
	sink_send(timeline->sink, EVENT_PROCESS, process);
}
