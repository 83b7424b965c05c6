#include "capture/ruby/heap_transfer.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "model/measure.h"
#include "os/memory_room.h"
#include "os/process_memory.h"
#include "os/procfs.h"
#include "wire/ruby_heap.h"

#define CHECK_INTERVAL_MS 20
/* Looking at a large child's memory is slow, so it gets one part in so many of our time. */
#define CHECK_SHARE 10

struct transfer {
	const struct snapshot_limits *limits;
	struct snapshot_file *file;
	pid_t child;
	int lifeline, records; /* The child dies when its lifeline is closed. */
	int64_t stopped_ns, next_check_ns;
	bool done;
};

int heap_transfer_accept(int listener, pid_t pid, pid_t *peer)
{
	int fd;

	while ((fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0) {
		struct ucred credentials;
		socklen_t size = sizeof(credentials);

		if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &credentials, &size) == 0 &&
		    (credentials.pid == pid || procfs_status(credentials.pid, "PPid") == pid)) {
			*peer = credentials.pid;
			return fd;
		}
		close(fd);
	}
	return -1;
}

static struct error *out_of_time(void)
{
	return error_new("the walk of its heap ran out of time; --timeout allows more");
}

static struct error *failure_in_target(int64_t code, const char *what)
{
	errno = (int)code;
	return error_coded(0, error_from_errno("%s", what));
}

static struct error *take_news(struct transfer *transfer, struct heap_news news)
{
	switch (news.type) {
	case HEAP_NEWS_FORKED:
		transfer->stopped_ns = measure_checked(news.value);
		return NULL;
	case HEAP_NEWS_DONE:
		transfer->done = true;
		return NULL;
	case HEAP_NEWS_NO_FORK:
		return failure_in_target(news.value, "it could not fork");
	case HEAP_NEWS_NOT_CONFINED:
		return failure_in_target(news.value, "its copy could not be confined with seccomp");
	case HEAP_NEWS_LOCK_HELD:
		return error_coded(EAGAIN, error_new("another of its threads held a lock at each "
						     "fork; try again when it is less busy"));
	case HEAP_NEWS_OUT_OF_TIME:
		return out_of_time();
	case HEAP_NEWS_OUT_OF_MEMORY:
		return error_new("its copy ran out of memory");
	case HEAP_NEWS_RACTORS:
		return error_new("it runs several Ractors, and a fork cannot stop them all; "
				 "`pausewatch heap FILE` reads what ObjectSpace.dump_all writes");
	default:
		return error_new("its copy crashed with SIG%s, which did the program no harm",
				 sigabbrev_np((int)news.value) ?: "NAL");
	}
}

static struct error *read_news(struct transfer *transfer, int socket_fd)
{
	struct heap_news news;
	ssize_t got = recv(socket_fd, &news, sizeof(news), MSG_DONTWAIT);

	if (got == sizeof(news))
		return take_news(transfer, news);
	if (got < 0 && errno == EAGAIN)
		return NULL;
	return error_new("it or its forked copy was killed; when memory runs out, the kernel "
			 "kills the copy first");
}

/* With a limit of 0 it reads all that is waiting. */
static struct error *read_records(struct transfer *transfer, size_t most_messages)
{
	char message[HEAP_MESSAGE_SIZE];
	struct error *err = NULL;
	ssize_t got;

	do {
		got = recv(transfer->records, message, sizeof(message), 0);
		if (got > 0)
			err = snapshot_file_add(transfer->file, message, (size_t)got);
	} while (!err && got > 0 && --most_messages);
	return err;
}

static struct error *check_memory(struct transfer *transfer)
{
	int64_t start_ns = monotonic_ns();

	if (!transfer->child || start_ns < transfer->next_check_ns)
		return NULL;

	int64_t used = process_unshared_bytes(transfer->child);
	transfer->next_check_ns = start_ns + measure_max(CHECK_INTERVAL_MS * NS_PER_MS,
							 CHECK_SHARE * (monotonic_ns() - start_ns));
	if (used <= transfer->limits->memory_bytes)
		return NULL;
	return error_new(
		"its copy took more than %lld MiB, and was ended; --max-memory allows more",
		(long long)transfer->limits->memory_bytes >> 20);
}

static struct error *admit_child(struct transfer *transfer, int listener,
				 const struct remote *remote)
{
	pid_t peer = 0;

	if (transfer->lifeline < 0)
		transfer->lifeline = heap_transfer_accept(listener, remote->pid, &transfer->child);
	if (transfer->lifeline >= 0)
		transfer->records = heap_transfer_accept(listener, remote->pid, &peer);
	if (transfer->records >= 0 && peer != transfer->child) { /* The child of an earlier run. */
		close(transfer->records);
		transfer->records = -1;
	}
	if (transfer->records < 0)
		return procfs_has_ended(remote->pidfd) ? error_new("it has ended") : NULL;
	if (transfer->child != remote->pid)
		memory_sacrifice_first(transfer->child);
	send(transfer->records, "", 1, MSG_NOSIGNAL);
	return NULL;
}

static struct error *transfer_some(struct transfer *transfer, int listener, int program,
				   const struct remote *remote)
{
	struct pollfd sockets[] = {
		{ measured(transfer->stopped_ns) ? -1 : program, POLLIN, 0 },
		{ transfer->done ? -1 : transfer->lifeline, POLLIN, 0 },
		{ transfer->records < 0 ? listener : transfer->records, POLLIN, 0 },
	};
	struct error *err;

	poll(sockets, ARRAY_SIZE(sockets), CHECK_INTERVAL_MS);
	err = transfer->records < 0 ? admit_child(transfer, listener, remote)
				    : read_records(transfer, 1);
	if (!err && sockets[0].revents)
		err = read_news(transfer, program);
	if (!err && sockets[1].revents)
		err = read_news(transfer, transfer->lifeline);
	return err ?: check_memory(transfer);
}

struct error *heap_transfer(int listener, int program, const struct remote *remote,
			    const struct snapshot_limits *limits, struct snapshot_file *file)
{
	struct transfer transfer = { limits, file, .lifeline = -1, .records = -1,
				     .stopped_ns = UNMEASURED };
	int64_t deadline_ns = monotonic_ns() + limits->timeout_ns;
	struct error *err = NULL;

	while (!err && !(transfer.done && measured(transfer.stopped_ns)))
		err = monotonic_ns() > deadline_ns
			      ? out_of_time()
			      : transfer_some(&transfer, listener, program, remote);
	err = err ?: read_records(&transfer, 0) ?: snapshot_file_end(file, transfer.stopped_ns);
	closep(&transfer.lifeline);
	closep(&transfer.records);
	return err;
}
