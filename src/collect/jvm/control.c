#include "collect/jvm/control.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/file.h"
#include "collect/procfs.h"
#include "wire/clock.h"

#define PATIENCE_S 20
#define LISTEN_PATIENCE_NS (5 * NS_PER_S)

char *jvm_temporary_path(pid_t pid, const char *name)
{
	return must_format("/proc/%d/root/tmp/%s", pid, name);
}

/* Its files are named by the id that it has in its own namespace, which is the last one listed. */
static char *numbered_path(pid_t pid, const char *prefix)
{
	CLEANUP_FREE char *status = procfs_read(pid, "status");
	char *at = status ? strstr(status, "\nNSpid:") : NULL;
	long own_pid = pid;

	for (at = at ? at + strlen("\nNSpid:") : NULL; at && *at == '\t';)
		own_pid = strtol(at + 1, &at, 10);

	CLEANUP_FREE char *name = must_format("%s%ld", prefix, own_pid);
	return jvm_temporary_path(pid, name);
}

/* A socket of that name may be left over from another process with the same id. */
static int connect_to(pid_t pid)
{
	CLEANUP_FREE char *path = numbered_path(pid, ".java_pid");
	struct sockaddr_un name = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct timeval patience = { .tv_sec = PATIENCE_S };
	struct ucred peer = { 0 };
	socklen_t size = sizeof(peer);

	snprintf(name.sun_path, sizeof(name.sun_path), "%s", path);
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	if (connect(fd, (struct sockaddr *)&name, sizeof(name)) == 0 &&
	    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid == pid)
		return fd;
	closep(&fd);
	return -1;
}

static bool catches_quit(pid_t pid)
{
	CLEANUP_FREE char *status = procfs_read(pid, "status");
	const char *caught = status ? strstr(status, "\nSigCgt:") : NULL;

	return caught && strtoull(caught + strlen("\nSigCgt:"), NULL, 16) >> (SIGQUIT - 1) & 1;
}

bool jvm_is_reachable(pid_t pid)
{
	CLEANUP_FREE char *path = numbered_path(pid, ".java_pid");

	return catches_quit(pid) || access(path, F_OK) == 0;
}

static bool mentions(pid_t pid, const char *file, const char *text)
{
	CLEANUP_FREE char *path = must_format("/proc/%d/%s", pid, file);
	CLEANUP_FREE char *bytes = NULL;
	size_t size = 0;

	error_free(file_read(path, 64 << 20, &bytes, &size));
	return bytes && memmem(bytes, size, text, strlen(text));
}

/* Without the file, or with attaching turned off, SIGQUIT would print a thread dump or kill it. */
static struct error *make_it_listen(pid_t pid, int pidfd, int *fd)
{
	static const char disabled[] = "+DisableAttachMechanism";
	CLEANUP_FREE char *path = numbered_path(pid, ".attach_pid");
	int64_t deadline_ns = monotonic_ns() + LISTEN_PATIENCE_NS;
	struct error *err = NULL;

	if (!catches_quit(pid) || mentions(pid, "cmdline", disabled) ||
	    mentions(pid, "environ", disabled))
		return error_new(
			"this JVM is still starting, or has -XX:%s; start it with `pausewatch "
			"record --` instead",
			disabled);
	CLEANUP_CLOSE int flag =
		open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	if (flag < 0 || syscall(SYS_pidfd_send_signal, pidfd, SIGQUIT, NULL, 0) != 0)
		err = error_advise(error_from_errno("cannot ask the JVM to listen"),
				   "run pausewatch as its user or as root");
	while (!err && (*fd = connect_to(pid)) < 0) {
		if (monotonic_ns() > deadline_ns || procfs_has_ended(pidfd))
			err = error_new(
				"the JVM did not open its attach socket; it needs a /tmp that it "
				"can write to");
		usleep(1000);
	}
	unlink(path);
	return err;
}

struct error *jvm_request(pid_t pid, int pidfd, const char *const words[4], char **reply)
{
	CLEANUP_CLOSE int fd = connect_to(pid);
	struct error *err = fd < 0 ? make_it_listen(pid, pidfd, &fd) : NULL;
	char text[4096] = "", *rest;
	bool sent = !err && send(fd, "1", sizeof("1"), MSG_NOSIGNAL) > 0;

	if (err)
		return err;
	for (size_t i = 0; sent && i < 4; i++)
		sent = send(fd, words[i] ?: "", strlen(words[i] ?: "") + 1, MSG_NOSIGNAL) > 0;
	if (!sent || recv(fd, text, sizeof(text) - 1, MSG_WAITALL) <= 0)
		return error_new("the JVM gave no answer; run pausewatch as its user and group");
	if (strtol(text, &rest, 10) != 0)
		return error_new("the JVM refused: %s", rest + strspn(rest, "\n"));
	*reply = must_strdup(rest + strspn(rest, "\n"));
	return NULL;
}

struct error *jvm_run_silent_command(pid_t pid, int pidfd, const char *command)
{
	CLEANUP_FREE char *reply = NULL;
	struct error *err = jvm_request(pid, pidfd, (const char *[4]){ "jcmd", command }, &reply);

	return err || !reply || !*reply ? err : error_new("the JVM refused: %s", reply);
}
