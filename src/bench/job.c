/*
 * A job is a process group. Its leader is an idle process of ours; the command is the second
 * member.
 *
 * - The group must not outlive us, even if we get SIGKILL while it is stopped. So the leader asks
 *   for SIGCONT on our death, which wakes a stopped process, and then kills the group.
 * - The leader blocks every signal, and stays our unreaped child until job_destroy. Its id
 *   therefore cannot be reused, and a signal to the group never reaches a stranger.
 * - Parent and child both call setpgid for the leader, so that the group exists whichever runs
 *   first.
 * - We install no handler. The caller blocks SIGCHLD and reads it from a signalfd, and the command
 *   gets the caller's original signal mask back before exec.
 */
#include "bench/job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/measure.h"

#define KEPT_STDERR 4096

/* The child's clock and usage just before exec, in memory that it shares with us. */
struct exec_snapshot {
	int64_t start_ns, cpu_ns, peak_rss_bytes;
};

struct job {
	pid_t pid, group;
	int stderr_pipe[2];
	const sigset_t *signal_mask;
	struct exec_snapshot *at_exec;
	struct job_outcome outcome;
	bool ended;
	char stderr_text[2 * KEPT_STDERR + 1];
	size_t stderr_size;
};

/* Returns the leader's pid, which is also the group's id, or -1. */
static pid_t start_group_leader(void)
{
	pid_t parent = getpid(), leader = fork();
	sigset_t all;

	if (leader != 0) {
		if (leader > 0)
			setpgid(leader, leader);
		return leader;
	}
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setpgid(0, 0);
	closefrom(0);
	prctl(PR_SET_PDEATHSIG, SIGCONT);
	while (getppid() == parent)
		sigwaitinfo(&all, NULL);
	kill(-getpid(), SIGKILL);
	_exit(1);
}

static int64_t cpu_ns_of(const struct rusage *usage)
{
	return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * NS_PER_S +
	       (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * NS_PER_US;
}

static void prepare_child(void *context)
{
	struct job *job = context;
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	struct rusage usage;

	setpgid(0, job->group);
	dup2(null, STDIN_FILENO);
	dup2(null, STDOUT_FILENO);
	dup2(job->stderr_pipe[1], STDERR_FILENO);
	sigprocmask(SIG_SETMASK, job->signal_mask, NULL);
	getrusage(RUSAGE_SELF, &usage);
	*job->at_exec =
		(struct exec_snapshot){ monotonic_ns(), cpu_ns_of(&usage), usage.ru_maxrss * 1024 };
}

struct error *job_start(const struct command *command, const sigset_t *signal_mask,
			struct job **ret)
{
	struct job *job = must_calloc(1, sizeof(*job));
	void *shared = mmap(NULL, sizeof(*job->at_exec), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct error *err;

	job->at_exec = must(shared == MAP_FAILED ? NULL : shared);
	job->signal_mask = signal_mask;
	job->stderr_pipe[0] = job->stderr_pipe[1] = -1;
	job->group = start_group_leader();
	if (job->group < 0 || pipe2(job->stderr_pipe, O_CLOEXEC) != 0)
		err = error_from_errno("cannot start a process");
	else
		err = spawn(command, prepare_child, job, &job->pid);
	closep(&job->stderr_pipe[1]);
	if (err) {
		job->ended = true;
		job_destroy(job);
		return err;
	}
	fcntl(job->stderr_pipe[0], F_SETFL, O_NONBLOCK);
	*ret = job;
	return NULL;
}

void job_destroy(struct job *job)
{
	if (!job)
		return;
	if (job->group > 0) {
		kill(-job->group, SIGKILL);
		waitpid(job->group, NULL, 0);
	}
	if (!job->ended) {
		kill(job->pid, SIGKILL);
		waitpid(job->pid, NULL, 0);
	}
	closep(&job->stderr_pipe[0]);
	munmap(job->at_exec, sizeof(*job->at_exec));
	free(job);
}

pid_t job_pid(const struct job *job)
{
	return job->pid;
}

int job_fd(const struct job *job)
{
	return job->stderr_pipe[0];
}

static void read_stderr(struct job *job)
{
	/* No more than a pipe holds, so that a flood cannot keep us here. */
	for (int reads = 0; reads < 32 && job->stderr_pipe[0] >= 0; reads++) {
		ssize_t got =
			read(job->stderr_pipe[0], job->stderr_text + job->stderr_size, KEPT_STDERR);

		if (got == 0) {
			close(job->stderr_pipe[0]);
			job->stderr_pipe[0] = -1;
		}
		if (got <= 0)
			break;
		job->stderr_size += (size_t)got;
		if (job->stderr_size > KEPT_STDERR) {
			memmove(job->stderr_text, job->stderr_text + job->stderr_size - KEPT_STDERR,
				KEPT_STDERR);
			job->stderr_size = KEPT_STDERR;
		}
	}
	job->stderr_text[job->stderr_size] = '\0';
}

const struct job_outcome *job_service(struct job *job)
{
	struct job_outcome *outcome = &job->outcome;
	struct rusage usage;

	if (!job->ended && wait4(job->pid, &outcome->status, WNOHANG, &usage) == job->pid) {
		job->ended = true;
		outcome->end_ns = monotonic_ns();
		outcome->start_ns = job->at_exec->start_ns;
		outcome->cpu_ns = cpu_ns_of(&usage) - job->at_exec->cpu_ns;
		/* The peak survives exec, so a program smaller than we are would show our size. */
		outcome->peak_rss_bytes =
			usage.ru_maxrss * 1024 > job->at_exec->peak_rss_bytes + (1 << 20)
				? usage.ru_maxrss * 1024
				: UNMEASURED;
	}
	read_stderr(job);
	return job->ended ? outcome : NULL;
}

void job_pause(const struct job *job, bool paused)
{
	kill(-job->group, paused ? SIGSTOP : SIGCONT);
}

const char *job_stderr(const struct job *job)
{
	return job->stderr_text;
}
