/*
 * We install no signal handler. Every signal but the faults is blocked and read from a signalfd, so
 * all of this runs in the ordinary loop.
 *
 * - The command gets our original mask and SIGCHLD action back before exec.
 * - A signal is passed on only if the command did not get it already as a member of our process
 *   group (see signal_witness.h). SIGCHLD and the signals that we raise ourselves are never passed
 *   on.
 * - Nothing is sent once the command is reaped, since its pid may have been reused.
 * - After a job control signal we stop only when the command has stopped or ended. If it ignores
 *   the signal, so do we.
 * - The signals stay blocked after foreground_destroy, so that a late one cannot cut our exit
 *   short.
 */
#include "os/foreground.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/signal_witness.h"
#include "wire/clock.h"

/* A program may catch Ctrl-Z, tidy up the terminal and stop itself a little later. */
#define STOP_PATIENCE_NS (2 * NS_PER_S)

struct foreground {
	pid_t pid;
	int signal_fd, witness;
	sigset_t inherited_mask;
	struct sigaction inherited_child_action;
	int status;
	int stop_signal;
	int64_t stop_asked_ns;
	bool ended, stopped, has_descendants, interrupted;
};

static void restore_signals(void *context)
{
	const struct foreground *foreground = context;

	sigaction(SIGCHLD, &foreground->inherited_child_action, NULL);
	sigprocmask(SIG_SETMASK, &foreground->inherited_mask, NULL);
}

static struct error *take_over_signals(struct foreground *foreground)
{
	static const int faults[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE };
	sigset_t all;

	sigfillset(&all);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigdelset(&all, faults[i]);
	sigprocmask(SIG_BLOCK, &all, &foreground->inherited_mask);
	/* While SIGCHLD is ignored, a child's status is thrown away. */
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL },
		  &foreground->inherited_child_action);
	foreground->signal_fd = signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK);
	return foreground->signal_fd < 0 ? error_from_errno("cannot watch for signals") : NULL;
}

/* Our copies would keep a pipe open after the program has closed its end. */
static void give_up_stdin_and_stdout(void)
{
	CLEANUP_CLOSE int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	dup2(null, STDIN_FILENO);
	dup2(null, STDOUT_FILENO);
}

struct error *foreground_start(const struct command *command, bool adopt_orphans,
			       struct foreground **ret)
{
	CLEANUP(foreground_destroyp) struct foreground *foreground = must_calloc(1, sizeof(**ret));

	foreground->witness = -1;
	struct error *err = take_over_signals(foreground);
	if (err)
		return err;
	foreground->witness = signal_witness_start();
	if (adopt_orphans)
		prctl(PR_SET_CHILD_SUBREAPER, 1);

	err = spawn(command, restore_signals, foreground, &foreground->pid);
	if (err)
		return err;
	give_up_stdin_and_stdout();
	*ret = TAKE(foreground);
	return NULL;
}

void foreground_destroy(struct foreground *foreground)
{
	if (!foreground)
		return;
	closep(&foreground->signal_fd);
	closep(&foreground->witness);
	free(foreground);
}

int foreground_fd(const struct foreground *foreground)
{
	return foreground->signal_fd;
}

static void reap(struct foreground *foreground)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED)) > 0) {
		if (pid != foreground->pid || foreground->ended)
			continue;
		foreground->stopped = WIFSTOPPED(status);
		foreground->ended = WIFEXITED(status) || WIFSIGNALED(status);
		foreground->status = status;
	}
	foreground->has_descendants = pid == 0;
}

static void relay(struct foreground *foreground, const struct signalfd_siginfo *info)
{
	int number = (int)info->ssi_signo;
	bool asks_to_end =
		number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;

	/* A signal from ourselves is a SIGPIPE or SIGXFSZ that one of our writes raised. */
	if (number == SIGCHLD || (pid_t)info->ssi_pid == getpid())
		return;
	if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU) {
		foreground->stop_signal = number;
		foreground->stop_asked_ns = monotonic_ns();
	} else if (number == SIGCONT) {
		foreground->stop_signal = 0;
	}
	foreground->interrupted |= asks_to_end && (foreground->ended || number == SIGINT);

	bool reached_group = signal_witness_saw(foreground->witness, number);
	if (!foreground->ended && !(reached_group && getpgid(foreground->pid) == getpgrp()))
		kill(foreground->pid, number);
}

/* The shell waits for us, not for the command, so it shows its prompt only if we stop too. */
static void follow_into_stop(struct foreground *foreground)
{
	sigset_t one;

	if (!foreground->stop_signal || !(foreground->stopped || foreground->ended) ||
	    monotonic_ns() - foreground->stop_asked_ns > STOP_PATIENCE_NS)
		return;
	sigemptyset(&one);
	sigaddset(&one, foreground->stop_signal);
	raise(foreground->stop_signal);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
	sigprocmask(SIG_BLOCK, &one, NULL);
	foreground->stop_signal = 0;
}

void foreground_service(struct foreground *foreground)
{
	struct signalfd_siginfo info;

	while (read(foreground->signal_fd, &info, sizeof(info)) == sizeof(info))
		relay(foreground, &info);
	reap(foreground);
	follow_into_stop(foreground);
}

bool foreground_has_ended(const struct foreground *foreground, int *status)
{
	*status = foreground->status;
	return foreground->ended;
}

bool foreground_has_descendants(const struct foreground *foreground)
{
	return foreground->has_descendants;
}

bool foreground_was_interrupted(const struct foreground *foreground)
{
	return foreground->interrupted;
}

void foreground_die_by(int signal_number)
{
	sigset_t one;

	prctl(PR_SET_DUMPABLE, 0);
	signal(signal_number, SIG_DFL);
	sigemptyset(&one);
	sigaddset(&one, signal_number);
	raise(signal_number);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
}
