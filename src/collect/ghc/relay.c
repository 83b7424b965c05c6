/*
 * The pipe is in packet mode, so each read is one write. The runtime prints a row in two or three
 * writes of known shape, which tells them from the program's own even in the middle of its line.
 */
#include "collect/ghc/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

#define ROW_START_LENGTH 29 /* Three columns of nine. */
#define PIPE_BYTES (1 << 20)

struct relay {
	const struct relay_options *options;
	char held[PIPE_BUF + 1]; /* What looks like the start of a row, until its end follows. */
	bool in_summary;
};

static bool only(const char *text, const char *characters)
{
	return !text[strspn(text, characters)];
}

static bool is_row_start(const char *text)
{
	return strlen(text) >= ROW_START_LENGTH && only(text, " 0123456789") && !only(text, " ");
}

static bool is_whole_statistic(const char *text)
{
	return text_starts_with(text, "    Alloc    Copied     Live ") ||
	       text_starts_with(text, "    bytes     bytes     bytes ") ||
	       (text_starts_with(text, "# sync ") &&
		only(text + strlen("# sync "), " .0123456789\n"));
}

static void send_statistics(const struct relay *relay, const char *text)
{
	struct pollfd recorder = { .fd = relay->options->recorder_fd };

	if (poll(&recorder, 1, 0) == 0)
		file_write_all(relay->options->statistics_fd, text, strlen(text));
	if (relay->options->passes_statistics)
		file_write_all(STDERR_FILENO, text, strlen(text));
}

static bool release_held(struct relay *relay)
{
	bool written = file_write_all(STDERR_FILENO, relay->held, strlen(relay->held));

	relay->held[0] = '\0';
	return written;
}

/* Returns false once the real stderr is closed, which the program should learn as it would have. */
static bool sort_packet(struct relay *relay, const char *text, size_t size)
{
	bool is_text = strlen(text) == size;
	bool ends_row = is_text && text[0] == ' ' && strstr(text, "  (Gen: ") &&
			text_ends_with(text, ")\n");
	bool ends_rows = is_text && text[0] == ' ' && only(text, " .-0123456789\n") &&
			 text_ends_with(text, "\n\n");

	if (relay->held[0] && (ends_row || ends_rows)) {
		send_statistics(relay, relay->held);
		send_statistics(relay, text);
		relay->held[0] = '\0';
		relay->in_summary = ends_rows;
	} else if (is_text && (relay->in_summary || is_whole_statistic(text))) {
		send_statistics(relay, text);
		relay->in_summary &= !strstr(text, "Productivity");
	} else if (is_text && is_row_start(text) && size < sizeof(relay->held)) {
		release_held(relay);
		memcpy(relay->held, text, size + 1);
	} else if (relay->options->passes_statistics && is_text && strpbrk(text, "0123456789")) {
		/* The user's own -s or -t has no rows to announce it; the parser skips the rest. */
		send_statistics(relay, text);
	} else {
		return file_write_all(STDERR_FILENO, text, size);
	}
	return true;
}

static void run_relay(const struct relay_options *options, int input)
{
	struct relay relay = { .options = options };
	char packet[65536 + 1];
	ssize_t size;

	for (;;) {
		/* The two halves of a row follow at once, so anything held for long is the
		 * program's. */
		if (relay.held[0] &&
		    poll(&(struct pollfd){ .fd = input, .events = POLLIN }, 1, 1000) == 0)
			release_held(&relay);
		if ((size = read(input, packet, sizeof(packet) - 1)) <= 0)
			break;
		packet[size] = '\0';
		if (!sort_packet(&relay, packet, (size_t)size) && errno == EPIPE)
			break;
	}
	release_held(&relay);
}

/* It keeps only stderr and its own descriptors: someone may wait to see the others closed. */
static void become_relay(const struct relay_options *options, int input)
{
	struct relay_options moved = { STDOUT_FILENO, STDERR_FILENO + 1,
				       options->passes_statistics };
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	dup2(input, STDIN_FILENO);
	dup2(options->statistics_fd, moved.statistics_fd);
	dup2(options->recorder_fd, moved.recorder_fd);
	closefrom(moved.recorder_fd + 1);
	run_relay(&moved, STDIN_FILENO);
}

bool relay_start(const struct relay_options *options)
{
	int ends[2], status = 1;

	if (pipe2(ends, O_DIRECT | O_CLOEXEC) != 0)
		return false;
	fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
	/* A grandchild, so that the program has no child that it does not know of. */
	pid_t between = fork();
	if (between == 0) {
		pid_t relay = fork();

		if (relay == 0)
			become_relay(options, ends[0]);
		_exit(relay < 0);
	}
	if (between > 0)
		waitpid(between, &status, 0);
	return status == 0 && dup2(ends[1], STDERR_FILENO) >= 0;
}
