/*
 * A handler for each signal that would end the tool removes the listed paths, and then lets the
 * signal take effect.
 *
 * - The list changes only while all signals are blocked, so the handler never sees it half changed.
 *   A file is created and listed within one such stretch. This relies on the tool having one
 *   thread.
 * - The handler makes only async-signal-safe calls, and frees nothing.
 * - The handlers are in place only while the list has entries, and replace only the default action.
 * - A forked child inherits the list, but removes nothing.
 */
#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

static const int fatal_signals[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
				     SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ };

static struct strings paths;
static pid_t owner; /* A forked child must leave its parent's files alone. */

static void remove_path(const char *path)
{
	if (unlink(path) != 0)
		rmdir(path);
}

void temporary_remove_all(void)
{
	/* Newest first, so that a folder is empty when its turn comes. */
	for (size_t i = getpid() == owner ? paths.count : 0; i > 0; i--)
		remove_path(paths.items[i - 1]);
}

static void on_fatal_signal(int number)
{
	temporary_remove_all();
	signal(number, SIG_DFL);
	raise(number);
}

/* A signal that is ignored, or has another handler, is left as it is. */
static void replace_handlers(sighandler_t from, sighandler_t to)
{
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++) {
		struct sigaction current;

		if (sigaction(fatal_signals[i], NULL, &current) == 0 && current.sa_handler == from)
			sigaction(fatal_signals[i], &(struct sigaction){ .sa_handler = to }, NULL);
	}
}

static sigset_t block_signals(void)
{
	sigset_t all, previous;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &previous);
	return previous;
}

static void restore_signals(const sigset_t *previous)
{
	sigprocmask(SIG_SETMASK, previous, NULL);
}

#define WITH_SIGNALS_BLOCKED \
	CLEANUP(restore_signals) __attribute__((unused)) sigset_t previous_mask = block_signals()

void temporary_add(const char *path)
{
	WITH_SIGNALS_BLOCKED;

	if (!paths.count)
		replace_handlers(SIG_DFL, on_fatal_signal);
	owner = getpid();
	strings_add(&paths, path);
}

static void forget(const char *path)
{
	size_t index = strings_find(&paths, path);

	if (index == paths.count)
		return;
	free(paths.items[index]);
	memmove(&paths.items[index], &paths.items[index + 1],
		(paths.count-- - index) * sizeof(*paths.items));
	if (paths.count)
		return;
	strings_clear(&paths);
	replace_handlers(on_fatal_signal, SIG_DFL);
}

int temporary_create_file(char *path_template)
{
	WITH_SIGNALS_BLOCKED;
	int fd = mkostemp(path_template, O_CLOEXEC);

	if (fd >= 0)
		temporary_add(path_template);
	return fd;
}

bool temporary_create_folder(char *path_template)
{
	WITH_SIGNALS_BLOCKED;

	if (!mkdtemp(path_template))
		return false;
	temporary_add(path_template);
	return true;
}

void temporary_remove(const char *path)
{
	WITH_SIGNALS_BLOCKED;
	int saved_errno = errno;

	remove_path(path);
	forget(path);
	errno = saved_errno;
}

bool temporary_rename(const char *path, const char *new_path)
{
	WITH_SIGNALS_BLOCKED;

	if (rename(path, new_path) != 0) {
		temporary_remove(path);
		return false;
	}
	forget(path);
	return true;
}
