#include "os/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

void command_deinit(struct command *command)
{
	strings_clear(&command->words);
	strings_clear(&command->environment);
}

/*
 * systemd names the process that its sockets and its watchdog are for, and a server ignores them
 * unless that is itself. Where it named us, it meant the program.
 */
static void claim_from_parent(const char *variable)
{
	CLEANUP_FREE char *parent = must_format("%d", getppid());
	CLEANUP_FREE char *own = must_format("%d", getpid());

	if (text_equal(getenv(variable), parent))
		setenv(variable, own, 1);
}

struct error *spawn(const struct command *command, void (*prepare)(void *context), void *context,
		    pid_t *pid)
{
	int ends[2], failure;

	if (pipe2(ends, O_CLOEXEC) != 0)
		return error_from_errno("cannot create a pipe");
	CLEANUP_CLOSE int failures = ends[0];

	*pid = fork();
	if (*pid == 0) {
		prepare(context);
		if (command->enter_child)
			command->enter_child(command->context);
		environ = command->environment.items;
		claim_from_parent("LISTEN_PID");
		claim_from_parent("WATCHDOG_PID");
		execvp(command->words.items[0], command->words.items);
		failure = errno;
		file_write_all(ends[1], &failure, sizeof(failure));
		_exit(127);
	}
	closep(&ends[1]);
	if (*pid > 0) {
		if (TEMP_FAILURE_RETRY(read(failures, &failure, sizeof(failure))) <= 0)
			return NULL;
		waitpid(*pid, NULL, 0);
		errno = failure;
	}
	return error_from_errno("cannot run %s", command->words.items[0]);
}
