#include "collect/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

struct error *spawn(const struct spawn_options *options, pid_t *pid)
{
	int ends[2], failure;

	if (pipe2(ends, O_CLOEXEC) != 0)
		return error_from_errno("cannot create a pipe");
	CLEANUP_CLOSE int failures = ends[0];

	*pid = fork();
	if (*pid == 0) {
		if (options->prepare)
			options->prepare(options->context);
		environ = (char **)options->environment;
		execvp(options->argv[0], options->argv);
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
	return error_from_errno("cannot run %s", options->argv[0]);
}
