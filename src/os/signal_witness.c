/*
 * - The witness inherits a mask that blocks signals, and has no handler. A signal stays pending in
 *   it until we ask about that number, and asking takes it: ask once for each signal that we get.
 * - A question is one byte on a socket pair, and so is the answer. No answer in time counts as "not
 *   seen", since delivering a signal twice does less harm than losing it.
 * - The witness holds no descriptor but that socket, and exits when our end closes, however we end.
 */
#include "os/signal_witness.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "wire/clock.h"

/* The kernel signals a group's members one by one, so the witness may get its signal after us. */
#define DELIVERY_NS (20 * NS_PER_MS)
#define REPLY_MS 500
#define NAME "signal-witness"

/* Otherwise `pkill pausewatch` would look like a signal to the whole group. */
static void change_name(void)
{
	CLEANUP_FREE char *arguments = NULL;
	size_t size = 0;

	prctl(PR_SET_NAME, NAME);
	error_free(file_read("/proc/self/cmdline", (size_t)1 << 24, &arguments, &size));
	if (size)
		strncpy(program_invocation_name, NAME, size - 1);
}

static void serve(int fd)
{
	unsigned char asked;

	change_name();
	dup2(fd, 0);
	closefrom(1);
	while (read(0, &asked, 1) == 1) {
		sigset_t one;

		sigemptyset(&one);
		sigaddset(&one, asked);
		bool seen = TEMP_FAILURE_RETRY(sigtimedwait(
				    &one, NULL, &(struct timespec){ .tv_nsec = DELIVERY_NS })) > 0;
		if (!file_write_all(0, &seen, 1))
			return;
	}
}

int signal_witness_start(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
		return -1;
	/* A grandchild, so that the program stays our only child. */
	pid_t between = fork();
	if (between == 0) {
		if (fork() == 0)
			serve(ends[1]);
		_exit(0);
	}
	close(ends[1]);
	if (between > 0)
		waitpid(between, NULL, 0);
	return ends[0];
}

bool signal_witness_saw(int witness, int signal_number)
{
	struct pollfd reply = { .fd = witness, .events = POLLIN };
	unsigned char byte;

	while (recv(witness, &byte, 1, MSG_DONTWAIT) == 1)
		continue; /* A late answer to an earlier question. */
	byte = (unsigned char)signal_number;
	return send(witness, &byte, 1, MSG_NOSIGNAL) == 1 && poll(&reply, 1, REPLY_MS) == 1 &&
	       read(witness, &byte, 1) == 1 && byte;
}
