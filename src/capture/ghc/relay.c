/*
 * The pipe is in packet mode, so each read is one write. The runtime prints a row in two or three
 * writes of known shape, which tells them from the program's own even in the middle of its line.
 */
#include "capture/ghc/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

#define ROW_START_LENGTH 29 /* Three columns of nine. */
#define LARGEST_PACKET 65536 /* One page. A shorter read would discard the rest of it. */
#define PIPE_BYTES (1 << 20)
#define MOST_UNWANTED_BYTES (1 << 20)
#define MOST_UNREAD_BYTES (8 << 20)
#define REFUSAL "Warning: Ignoring GHCRTS "

struct relay {
	const struct relay_options *options;
	char held[PIPE_BUF + 1]; /* What looks like the start of a row, until its end follows. */
	bool in_summary;
	int64_t sent_bytes; /* Of statistics. */
	int64_t unwanted_bytes; /* Of the program's own, since the real stderr was closed. */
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

static void pass_on(struct relay *relay, const char *bytes, size_t size)
{
	while (size) {
		ssize_t written = write(STDERR_FILENO, bytes, size);

		if (written >= 0) {
			bytes += written;
			size -= (size_t)written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = STDERR_FILENO, .events = POLLOUT }, 1, -1);
		} else {
			relay->unwanted_bytes += errno == EPIPE ? (int64_t)size : 0;
			return;
		}
	}
}

/* In one piece, so that a row is kept or dropped whole. The closing summary is always kept. */
static void send_statistics(struct relay *relay, const char *start, const char *text, bool is_row)
{
	const struct relay_options *options = relay->options;
	struct iovec parts[] = { { (char *)start, strlen(start) }, { (char *)text, strlen(text) } };
	bool is_full = relay->sent_bytes - options->counters->read_bytes >
		       (is_row ? MOST_UNREAD_BYTES : 2 * MOST_UNREAD_BYTES);

	if (poll(&(struct pollfd){ .fd = options->recorder_fd }, 1, 0) == 0) {
		ssize_t written = is_full ? -1 : writev(options->statistics_fd, parts, 2);

		relay->sent_bytes += written < 0 ? 0 : written;
		options->counters->dropped_rows += is_row && written < 0;
	}
	for (size_t i = 0; options->passes_statistics && i < 2; i++)
		pass_on(relay, parts[i].iov_base, parts[i].iov_len);
}

static void release_held(struct relay *relay)
{
	pass_on(relay, relay->held, strlen(relay->held));
	relay->held[0] = '\0';
}

static void sort_packet(struct relay *relay, const char *text, size_t size)
{
	bool is_text = strlen(text) == size;
	bool ends_row = is_text && text[0] == ' ' && strstr(text, "  (Gen: ") &&
			text_ends_with(text, ")\n");
	bool ends_rows = is_text && text[0] == ' ' && only(text, " .-0123456789\n") &&
			 text_ends_with(text, "\n\n");

	if (relay->held[0] && (ends_row || ends_rows)) {
		send_statistics(relay, relay->held, text, ends_row);
		relay->held[0] = '\0';
		relay->in_summary = ends_rows;
	} else if (is_text && (relay->in_summary || is_whole_statistic(text))) {
		send_statistics(relay, "", text, text_starts_with(text, "# sync "));
		relay->in_summary &= !strstr(text, "Productivity");
	} else if (is_text && is_row_start(text) && size < sizeof(relay->held)) {
		release_held(relay);
		memcpy(relay->held, text, size + 1);
	} else if (relay->options->passes_statistics && is_text && strpbrk(text, "0123456789")) {
		/*
		 * The summary of the user's own -s or -t has no rows before it. So send any text
		 * with a digit: the parser skips what is not statistics.
		 */
		send_statistics(relay, "", text, false);
	} else {
		pass_on(relay, text, size);
	}
}

static bool has_input(int input)
{
	return poll(&(struct pollfd){ .fd = input, .events = POLLIN }, 1, 1000) != 0;
}

/* A runtime that takes no options starts with three writes: its name, the refusal, a line end. */
static void hide_refusal(struct relay *relay, int input)
{
	char first[LARGEST_PACKET + 1] = "", second[LARGEST_PACKET + 1] = "";
	ssize_t first_size = read(input, first, LARGEST_PACKET), second_size = 0;

	if (text_ends_with(first, ": ") && has_input(input))
		second_size = read(input, second, LARGEST_PACKET);
	if (text_starts_with(second, REFUSAL)) {
		relay->options->counters->saw_refusal = read(input, second, LARGEST_PACKET) > 0;
		return;
	}
	if (first_size > 0)
		sort_packet(relay, first, (size_t)first_size);
	if (second_size > 0)
		sort_packet(relay, second, (size_t)second_size);
}

/*
 * The runtime prints its summary after it has removed its SIGPIPE handler, so closing the pipe at
 * once would kill a program that was about to exit normally. But a program that writes until a
 * write fails must still end. So when the real stderr is closed, the relay discards
 * MOST_UNWANTED_BYTES before it closes the pipe.
 */
static void run_relay(const struct relay_options *options, int input)
{
	struct relay relay = { .options = options };
	char packet[LARGEST_PACKET + 1];
	ssize_t size;

	if (options->hides_refusal)
		hide_refusal(&relay, input);
	while (relay.unwanted_bytes < MOST_UNWANTED_BYTES) {
		/*
		 * The two halves of a row come at once. Text that has no second half is the
		 * program's own.
		 */
		if (relay.held[0] && !has_input(input))
			release_held(&relay);
		if ((size = read(input, packet, sizeof(packet) - 1)) <= 0)
			break;
		packet[size] = '\0';
		sort_packet(&relay, packet, (size_t)size);
	}
	release_held(&relay);
}

/*
 * The relay closes all descriptors but stderr and its own, since a reader of the program's other
 * pipes may be waiting for their end.
 */
static void become_relay(const struct relay_options *options, int input)
{
	struct relay_options moved = *options;
	sigset_t all;

	moved.statistics_fd = STDOUT_FILENO;
	moved.recorder_fd = STDERR_FILENO + 1;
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
