#include "capture/jvm/control.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/text.h"
#include "os/procfs.h"
#include "wire/clock.h"

#define PATIENCE_S 20
#define START_PATIENCE_NS (2 * NS_PER_S)
#define LISTEN_PATIENCE_NS (5 * NS_PER_S)

char *jvm_temporary_path(pid_t pid, const char *name)
{
	return must_format("/proc/%d/root/tmp/%s", pid, name);
}

/* Its files are named by the id that it has in its own namespace, which is the last one listed. */
static long own_pid(pid_t pid)
{
	CLEANUP_FREE char *status = procfs_read(pid, "status");
	char *at = status ? strstr(status, "\nNSpid:") : NULL;
	long own = pid;

	for (at = at ? at + strlen("\nNSpid:") : NULL; at && *at == '\t';)
		own = strtol(at + 1, &at, 10);
	return own;
}

static char *numbered_path(pid_t pid, const char *prefix)
{
	CLEANUP_FREE char *name = must_format("%s%ld", prefix, own_pid(pid));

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

bool jvm_has_socket(pid_t pid)
{
	CLEANUP_FREE char *path = numbered_path(pid, ".java_pid");

	return access(path, F_OK) == 0;
}

/* From JDK 26 a long name loses its middle, and not its end. */
bool jvm_has_thread(pid_t pid, const char *name)
{
	CLEANUP_FREE char *shortened = must_format("%.7s..%s", name, name + strlen(name) - 6);

	return procfs_has_thread_named(pid, name) || procfs_has_thread_named(pid, shortened);
}

static bool takes_signals(pid_t pid)
{
	return catches_quit(pid) && jvm_has_thread(pid, "Signal Dispatcher");
}

bool jvm_is_reachable(pid_t pid)
{
	return takes_signals(pid) || jvm_has_socket(pid);
}

struct jvm_options jvm_options_of(pid_t pid)
{
	CLEANUP(strings_clear) struct strings arguments = { 0 };
	CLEANUP(strings_clear) struct strings environment = { 0 };
	CLEANUP_FREE char *root = must_format("/proc/%d/root", pid);
	CLEANUP_FREE char *working = must_format("/proc/%d/cwd", pid);

	procfs_words(pid, "cmdline", &arguments);
	procfs_words(pid, "environ", &environment);
	return jvm_options_read(
		&arguments, 1,
		arguments.count && text_ends_with(arguments.items[0], "java") ? "" : "-J",
		&environment, (struct jvm_folders){ root, working });
}

/*
 * HotSpot publishes counters in a mapped file, /tmp/hsperfdata_USER/PID. The first digit of this
 * one says whether it can be attached to. Gives that digit, or NUL if it is not there.
 */
static char published_attach_capability(pid_t pid)
{
	static const char counter[] = "sun.rt.jvmCapabilities";
	CLEANUP_FREE char *maps = procfs_read(pid, "maps");
	CLEANUP_FREE char *own_name = must_format("/%ld", own_pid(pid));

	for (char *rest = maps; rest && (rest = strstr(rest, "/hsperfdata_"));) {
		CLEANUP_FREE char *path = jvm_temporary_path(pid, strsep(&rest, "\n") + 1);
		size_t size = 0;
		CLEANUP_FREE char *bytes =
			text_ends_with(path, own_name) ? jvm_read_regular_file(path, &size) : NULL;
		const char *at = bytes ? memmem(bytes, size, counter, sizeof(counter)) : NULL;

		for (at = at ? at + sizeof(counter) : NULL; at && at < bytes + size; at++)
			if (*at)
				return *at;
	}
	return '\0';
}

bool jvm_forbids_attaching(pid_t pid)
{
	char capability = published_attach_capability(pid);
	CLEANUP(jvm_options_deinit) struct jvm_options options = jvm_options_of(pid);

	return capability ? capability == '0'
			  : jvm_options_mention(&options, "+DisableAttachMechanism");
}

/*
 * With no counters to read, we trust the JVM's options only if they also explain why it publishes
 * none.
 */
static struct error *check_attach_is_allowed(pid_t pid)
{
	CLEANUP(jvm_options_deinit) struct jvm_options options = jvm_options_of(pid);

	if (jvm_forbids_attaching(pid))
		return error_new("this JVM has -XX:+DisableAttachMechanism");
	if (published_attach_capability(pid) == '1')
		return NULL;
	if (!options.incomplete && (jvm_options_mention(&options, "-UsePerfData") ||
				    jvm_options_mention(&options, "+PerfDisableSharedMem")))
		return NULL;
	return error_new("no readable file in /tmp/hsperfdata_* shows that this JVM allows "
			 "attaching; run pausewatch as its user, or `jcmd %d VM.version` first",
			 pid);
}

/*
 * SIGQUIT asks a JVM to open its attach socket. One that is not ready for that prints a thread
 * dump, or dies.
 */
static struct error *check_signal_is_safe(pid_t pid, int pidfd)
{
	int64_t deadline_ns = monotonic_ns() + START_PATIENCE_NS;

	while (!takes_signals(pid) && monotonic_ns() < deadline_ns && !procfs_has_ended(pidfd))
		usleep(10000);

	struct error *err = check_attach_is_allowed(pid);
	if (!err && !takes_signals(pid))
		return error_new(
			"this JVM does not handle SIGQUIT, by which it is asked to listen");
	return err;
}

static struct error *make_it_listen(pid_t pid, int pidfd, int *fd)
{
	CLEANUP_FREE char *path = numbered_path(pid, ".attach_pid");
	struct error *err = check_signal_is_safe(pid, pidfd);
	int64_t deadline_ns = monotonic_ns() + LISTEN_PATIENCE_NS;

	if (err || (*fd = connect_to(pid)) >= 0)
		return err;
	CLEANUP_CLOSE int flag =
		open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	if (flag < 0 || syscall(SYS_pidfd_send_signal, pidfd, SIGQUIT, NULL, 0) != 0)
		err = error_advise(error_from_errno("cannot ask the JVM to listen"),
				   "run pausewatch as its user, or as root with CAP_KILL and "
				   "CAP_DAC_OVERRIDE");
	while (!err && (*fd = connect_to(pid)) < 0) {
		if (procfs_has_ended(pidfd))
			err = error_new("the JVM has ended");
		/*
		 * Leave the request file, since the JVM may still handle the signal and look for
		 * it.
		 */
		else if (monotonic_ns() > deadline_ns)
			return error_new(
				"the JVM did not open its attach socket in time; it must be "
				"running, and have a /tmp that it can write to");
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
