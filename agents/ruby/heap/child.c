/*
 * The child runs Ruby's code and its extensions', such as the functions that free an object. None
 * of that may reach the outside. So the child first gives up the program's descriptors and shared
 * memory, and then every system call that could change anything but itself.
 *
 * Only the forking thread is copied, so a lock that another thread held stays locked for good. The
 * filter turns the wait for it into a signal, and the recorder tries again.
 */
#include "ruby/heap/child.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/close_range.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ruby/heap/link.h"
#include "ruby/heap/names.h"
#include "ruby/heap/records.h"
#include "ruby/heap/walk.h"

/*
 * The lifeline is a socket whose closing kills the child. No library takes these two numbers for a
 * socket of its own.
 */
enum { LIFELINE_FD, RECORDS_FD, FIRST_OTHER_FD };

static _Noreturn void leave(void)
{
	for (;;)
		syscall(SYS_exit_group, 0);
}

void child_end(enum heap_news_type type, int64_t value)
{
	link_tell(LIFELINE_FD, type, value);
	leave();
}

void child_send(const void *bytes, size_t size)
{
	if (send(RECORDS_FD, bytes, size, MSG_NOSIGNAL) != (ssize_t)size)
		child_end(HEAP_NEWS_OUT_OF_MEMORY, 0);
}

void *child_allocate(void *old, size_t old_size, size_t size)
{
	void *memory = old ? mremap(old, old_size, size, MREMAP_MAYMOVE)
			   : mmap(NULL, size, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (memory == MAP_FAILED)
		child_end(HEAP_NEWS_OUT_OF_MEMORY, 0);
	return memory;
}

static void require(bool succeeded)
{
	if (!succeeded)
		child_end(HEAP_NEWS_NOT_CONFINED, errno);
}

/* Until it succeeds, every descriptor is the program's own. close_range came with Linux 5.9. */
static bool leave_descriptors(void)
{
	struct rlimit limit;

	if (syscall(SYS_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE) == 0)
		return true;
	if (unshare(CLONE_FILES) != 0 || getrlimit(RLIMIT_NOFILE, &limit) != 0)
		return false;
	for (rlim_t fd = 0; fd < limit.rlim_cur; fd++)
		close((int)fd);
	return true;
}

/* The recorder never writes to the lifeline, so the only event on it is that it closes. */
static void die_with_recorder(void)
{
	require(fcntl(LIFELINE_FD, F_SETOWN, getpid()) == 0 &&
		fcntl(LIFELINE_FD, F_SETSIG, SIGKILL) == 0 &&
		fcntl(LIFELINE_FD, F_SETFL, O_ASYNC | O_NONBLOCK) == 0);
	require(poll(&(struct pollfd){ .fd = LIFELINE_FD }, 1, 0) == 0);
}

static void on_fatal_signal(int number)
{
	if (number == SIGALRM)
		child_end(HEAP_NEWS_OUT_OF_TIME, 0);
	child_end(number == SIGSYS ? HEAP_NEWS_LOCK_HELD : HEAP_NEWS_CRASHED, number);
}

/* All other signals stay blocked. A core dump would hold the program's strings. */
static void handle_fatal_signals(void)
{
	static const int fatal[] = { SIGALRM, SIGSYS, SIGSEGV, SIGBUS,
				     SIGILL,  SIGFPE, SIGABRT, SIGTRAP };
	struct sigaction action = { .sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK };
	sigset_t handled;

	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	sigemptyset(&handled);
	for (size_t i = 0; i < sizeof(fatal) / sizeof(*fatal); i++) {
		sigaction(fatal[i], &action, NULL);
		sigaddset(&handled, fatal[i]);
	}
	sigprocmask(SIG_UNBLOCK, &handled, NULL);
}

/* The line is from /proc/self/maps: "START-END rw-s ...". */
static void replace_if_shared(const char *line)
{
	char *rest;
	uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);

	if (rest[2] == 'w' && rest[4] == 's')
		require(mmap((void *)start, end - start, PROT_READ | PROT_WRITE,
			     MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
			     0) != MAP_FAILED);
}

/* A write to shared memory, such as a recorder's ring, would be a write to the program's. */
static void replace_shared_memory(void)
{
	static char block[4096];
	int fd = open("/proc/self/maps", O_RDONLY);
	char line[48] = "";
	size_t length = 0;
	ssize_t got;

	require(fd >= 0);
	while ((got = read(fd, block, sizeof(block))) > 0)
		for (ssize_t i = 0; i < got; i++) {
			if (length < sizeof(line) - 1)
				line[length++] = block[i];
			if (block[i] != '\n')
				continue;
			replace_if_shared(line);
			length = 0;
		}
	require(got == 0);
	close(fd);
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define RETURN_IF(value, action) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), RETURN(action)
#define ALLOW(name) RETURN_IF(SYS_##name, SECCOMP_RET_ALLOW)
#define PRETEND(name) RETURN_IF(SYS_##name, SECCOMP_RET_ERRNO | 0)
#define REFUSAL (SECCOMP_RET_ERRNO | EPERM)

static void filter_system_calls(void)
{
	static struct sock_filter rules[] = {
		LOAD(nr),
		ALLOW(mmap),
		ALLOW(mremap),
		ALLOW(munmap),
		ALLOW(mprotect),
		ALLOW(madvise),
		ALLOW(brk),
		ALLOW(clock_gettime),
		ALLOW(getrusage),
		ALLOW(getrandom),
		ALLOW(getpid),
		ALLOW(gettid),
		ALLOW(getcwd),
		ALLOW(rt_sigprocmask),
		ALLOW(rt_sigreturn),
		ALLOW(exit_group),
		/* From 3.3, rb_thread_atfork aborts if it cannot prepare for a timer thread. */
		PRETEND(close),
		PRETEND(fcntl),
		PRETEND(eventfd2),
		PRETEND(epoll_create1),
		PRETEND(epoll_ctl),
		/* Only to our own two sockets. */
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sendto, 0, 4),
		LOAD(args[0]),
		BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_OTHER_FD, 1, 0),
		RETURN(SECCOMP_RET_ALLOW),
		RETURN(REFUSAL),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_futex, 1, 0),
		RETURN(REFUSAL),
		LOAD(args[1]),
		BPF_STMT(BPF_ALU | BPF_AND | BPF_K, (uint32_t)FUTEX_CMD_MASK),
		RETURN_IF(FUTEX_WAKE, SECCOMP_RET_ALLOW),
		RETURN(SECCOMP_RET_TRAP),
	};
	struct sock_fprog program = { sizeof(rules) / sizeof(*rules), rules };

	require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
		prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

/* It waits for one byte from the recorder, which has then begun to limit the child's memory. */
static void connect_for_records(const struct heap_request *request)
{
	char word;

	require(link_connect(request) == RECORDS_FD && fcntl(RECORDS_FD, F_SETFL, 0) == 0 &&
		read(RECORDS_FD, &word, 1) == 1);
}

void child_run(const struct heap_request *request, uint32_t *closed)
{
	static struct walk walk;

	if (!leave_descriptors())
		leave();
	*closed = true;
	syscall(SYS_futex, closed, FUTEX_WAKE, 1);
	if (link_connect(request) != LIFELINE_FD)
		leave();
	prctl(PR_SET_NAME, "pausewatch-heap");
	die_with_recorder();
	handle_fatal_signals();
	alarm(request->seconds);
	replace_shared_memory();
	connect_for_records(request);
	filter_system_calls();

	walk_heap(&walk);
	names_send(&walk);
	records_flush();
	child_end(HEAP_NEWS_DONE, 0);
}
