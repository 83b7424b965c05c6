#include "jvm/own_recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "config.h"

#define FINISH_PATIENCE_MS 60000

static int pidfd = -1;

static bool find_binary(char *path, size_t size)
{
	char library[PATH_MAX];
	Dl_info self;

	if (!dladdr(&pidfd, &self) || !realpath(self.dli_fname, library))
		return false;

	const char *folder = dirname(library);
	snprintf(path, size, "%s/pausewatch", folder);
	if (access(path, X_OK) != 0)
		snprintf(path, size, "%s/" BINDIR_FROM_RESOURCES "/pausewatch", folder);
	return access(path, X_OK) == 0;
}

/* A shell starts it and exits, so a program that waits for all its children is not held up. */
static pid_t spawn_orphan(const char *binary, const char *file, const char *rate,
			  const char *option)
{
	static const char script[] = "\"$0\" record --lines $4 ${3:+--rate \"$3\"} -o \"$1\" -p "
				     "\"$2\" >/dev/null & echo $!";
	char own_id[16], answer[16] = "";
	const char *words[] = {
		"sh", "-c", script, binary, file, own_id, rate ?: "", option, NULL
	};
	posix_spawn_file_actions_t actions;
	pid_t shell;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return 0;
	snprintf(own_id, sizeof(own_id), "%d", getpid());
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	bool spawned = !posix_spawn(&shell, "/bin/sh", &actions, NULL, (char **)words, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	bool answered = TEMP_FAILURE_RETRY(read(ends[0], answer, sizeof(answer) - 1)) > 0;
	close(ends[0]);
	if (spawned)
		TEMP_FAILURE_RETRY(waitpid(shell, NULL, 0));
	return answered ? (pid_t)strtol(answer, NULL, 10) : 0;
}

bool own_recorder_start(const char *file, const char *rate, bool allocations)
{
	char binary[PATH_MAX + sizeof(BINDIR_FROM_RESOURCES) + sizeof("//pausewatch")];

	if (find_binary(binary, sizeof(binary)))
		pidfd = (int)syscall(
			SYS_pidfd_open,
			spawn_orphan(binary, file, rate, allocations ? "--allocations" : ""), 0);
	if (pidfd < 0)
		fputs("pausewatch: not recording: cannot run the pausewatch that was installed "
		      "with this agent\n",
		      stderr);
	return pidfd >= 0;
}

bool own_recorder_has_ended(int wait_ms)
{
	struct pollfd end = { .fd = pidfd, .events = POLLIN };

	return pidfd < 0 || TEMP_FAILURE_RETRY(poll(&end, 1, wait_ms)) != 0;
}

void own_recorder_finish(void)
{
	if (pidfd >= 0 && syscall(SYS_pidfd_send_signal, pidfd, SIGTERM, NULL, 0) == 0)
		own_recorder_has_ended(FINISH_PATIENCE_MS);
}
