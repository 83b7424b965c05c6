#include "recorder/exec_follower.h"

#include <errno.h>
#include <stdlib.h>

#define RUNTIME_TIMEOUT_NS (3 * NS_PER_S)

struct followed_exec {
	pid_t pid;
	int pidfd;
	int64_t old_process, deadline_ns;
	bool is_attached;
};

static void watch_for_exec(void *self, struct event event)
{
	struct exec_follower *follower = self;

	if (event.type != EVENT_PROCESS || event.process->ending != ENDING_EXEC)
		return;

	pid_t pid = (pid_t)event.process->pid;
	ARRAY_FOR_EACH(exec, follower->execs)
		if (exec->pid == pid)
			return;
	*ARRAY_PUSH(follower->execs) =
		(struct followed_exec){ pid, procfs_open_pidfd(pid), event.process->id,
					monotonic_ns() + RUNTIME_TIMEOUT_NS, false };
}

struct sink exec_follower_sink(struct exec_follower *follower)
{
	return (struct sink){ watch_for_exec, follower };
}

static void give_up(const struct exec_follower *follower, const struct followed_exec *exec,
		    const struct error *why)
{
	if (why->code == ENOEXEC && !pid_list_has(follower->attached, exec->pid))
		return;
	observer_say(follower->recorder->observer,
		     "process %d called exec, and is no longer recorded", exec->pid);
	sink_warn(
		follower->recorder->timeline.sink, exec->old_process, "exec",
		"Process %d called exec, and its new program is not recorded (%s). If it starts a "
		"runtime later, attach again with -p %d.",
		exec->pid, why->message, exec->pid);
}

static void attach_to_children(struct exec_follower *follower, pid_t pid)
{
	CLEANUP(pid_list_deinit) struct pid_list seen = { 0 };

	error_free(attach_family(follower->recorder, pid, &seen, follower->options));
}

/*
 * Returns true once there is no more to do. A failure to attach is retried while the program
 * starts. The program may also call exec again, as `bundle exec` does, before its agent has loaded.
 */
static bool follow(struct exec_follower *follower, struct followed_exec *exec)
{
	struct capture *capture = follower->recorder->capture;
	struct attach_options options = follower->options;

	if (exec->pidfd < 0 || procfs_has_ended(exec->pidfd))
		return true;
	if (capture_has_running(capture, exec->pid)) {
		exec->deadline_ns = monotonic_ns() + RUNTIME_TIMEOUT_NS;
		if (!capture_is_ready(capture))
			return false;
		sink_note(capture_timeline(capture)->sink, exec->old_process, "exec_followed",
			  "It called exec. The new program is listed separately, and was "
			  "recorded from shortly after its start.");
		exec->is_attached = true;
		return true;
	}
	options.only_if_started = true;

	CLEANUP(error_freep) struct error *err = attach(capture, exec->pid, &options);
	if (!err || monotonic_ns() < exec->deadline_ns)
		return false;
	give_up(follower, exec, err);
	return true;
}

/* By index, since attaching services the capture, which may add to the list. */
void exec_follower_service(struct exec_follower *follower)
{
	for (size_t i = 0; i < follower->execs.count;) {
		struct followed_exec exec = follower->execs.items[i];
		bool is_done = follow(follower, &exec);

		follower->execs.items[i] =
			is_done ? follower->execs.items[--follower->execs.count] : exec;
		i += !is_done;
		if (is_done)
			closep(&exec.pidfd);
		if (exec.is_attached)
			attach_to_children(follower, exec.pid);
	}
}

void exec_follower_deinit(struct exec_follower *follower)
{
	ARRAY_FOR_EACH(exec, follower->execs)
		closep(&exec->pidfd);
	free(follower->execs.items);
}
