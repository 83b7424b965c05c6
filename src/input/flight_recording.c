#include "input/flight_recording.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/temporary.h"
#include "logs/formats.h"

bool flight_recording_has_magic(const char *start, size_t size)
{
	return size >= sizeof(JFR_MAGIC) && !memcmp(start, JFR_MAGIC, sizeof(JFR_MAGIC));
}

static struct error *copy_to(const struct member *member, const char *path)
{
	CLEANUP_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;

	if (fd < 0)
		return error_from_errno("cannot copy it to %s", file_scratch_directory());
	return member_open(member, &stream) ?: byte_stream_copy_rest(stream, fd);
}

static struct error *run_tool(const char *path, int output)
{
	CLEANUP_CLOSE int messages = file_open_scratch();
	CLEANUP(strings_clear) struct strings words = { 0 };
	char message[200] = "";
	posix_spawn_file_actions_t actions;
	int status = 0;
	pid_t pid;

	strings_add_all(&words, jfr_print_command);
	strings_add(&words, path);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);

	int failure = posix_spawnp(&pid, words.items[0], &actions, NULL, words.items, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (failure)
		return error_new(
			"it is a JFR file, and reading it takes the JDK's `jfr` tool, which "
			"cannot be run (%s); put the bin folder of JDK 11 or later on PATH",
			strerror(failure));
	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	if (!status)
		return NULL;
	if (pread(messages, message, sizeof(message) - 1, 0) > 0)
		message[strcspn(message, "\n")] = '\0';
	return error_new("it is a JFR file, and the JDK's `jfr` tool cannot read it: %s", message);
}

struct error *flight_recording_print(struct members *members, struct member *member)
{
	CLEANUP_FREE char *folder = must_format("%s/pausewatch-XXXXXX", file_scratch_directory());
	CLEANUP_CLOSE int text = file_open_scratch();

	if (text < 0 || !temporary_create_folder(folder))
		return error_from_errno("cannot copy it to %s", file_scratch_directory());

	/* The tool insists on this suffix. */
	CLEANUP_FREE char *path = must_format("%s/recording.jfr", folder);
	temporary_add(path);

	struct error *err = copy_to(member, path);
	if (!err)
		err = run_tool(path, text);
	temporary_remove(path);
	temporary_remove(folder);
	return err ? err : members_replace(members, member, text);
}
