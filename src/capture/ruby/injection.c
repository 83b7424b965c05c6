#include "capture/ruby/injection.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "capture/resources.h"
#include "capture/rings/listener.h"
#include "os/procfs.h"
#include "os/ptrace/symbols.h"

_Static_assert(sizeof(struct heap_request) <= sizeof(struct wire_request), "it is posted as one");

#define PAGE 4096
#define ARGUMENTS(...) ((const long[PROCESSOR_ARGUMENTS]){ __VA_ARGS__ })
#define MAILBOX(injection, field) \
	((injection)->image.stub + PAGE + offsetof(struct stub_mailbox, field))

void injection_choose_agent(struct injection *injection, const struct injected_agent *agent)
{
	CLEANUP_FREE char *stub_name = must_format("memfd:%s ", agent->stub_name);
	CLEANUP_FREE char *loaded_name = must_format("memfd:%s ", agent->loaded_name);
	const struct mapping *stub = remote_mapping_named(injection->remote, stub_name);

	injection->agent = agent;
	injection->image.stub = stub ? stub->start : 0;
	injection->image.agent_entry =
		symbol_find(injection->remote, loaded_name, agent->entry_name, NULL);
}

static struct error *read_agent(struct injection *injection)
{
	CLEANUP_FREE char *path = NULL;
	struct error *err = resource_find(injection->agent->file_name, &path);

	return err ?: file_read(path, 64 << 20, &injection->agent_bytes, &injection->agent_size);
}

static struct error *find_borrowed_code(const struct remote *remote, struct borrowed_code *code)
{
	const struct mapping *libc = NULL;

	if (symbol_find(remote, "libc", "__errno_location", &libc)) {
		code->syscall = code_find(remote, libc, processor_syscall_code.bytes,
					  processor_syscall_code.size);
		code->sigreturn = code_find(remote, libc, processor_sigreturn_code.bytes,
					    processor_sigreturn_code.size);
	}
	if (!code->syscall || !code->sigreturn)
		return error_new("its C library lacks code that attaching needs; try --via probes");
	return NULL;
}

struct error *injection_prepare(struct injection *injection)
{
	pid_t pid = injection->remote->pid;
	CLEANUP_FREE char *status = procfs_read(pid, "status");

	if (procfs_state(pid) == 'T')
		return error_new("it is stopped; `kill -CONT %d` lets it go on", pid);
	if (status && strstr(status, "\nx86_Thread_features:\tshstk"))
		return error_new("it has a shadow stack, which an injected call would break; try "
				 "`record --via probes`");
	return find_borrowed_code(injection->remote, &injection->code) ?: read_agent(injection);
}

static void close_in_target(struct tracee *tracee, long fd)
{
	error_free(tracee_syscall(tracee, "close", SYS_close, ARGUMENTS(fd), &fd));
}

/* A memfd needs no place in the target's file system, and no other user can open or change it. */
static struct error *create_file_in_target(struct tracee *tracee, const char *name,
					   const void *bytes, size_t size, size_t padded_size,
					   long *fd)
{
	long text = (long)tracee_write_text(tracee, name);
	struct error *err = tracee_syscall(tracee, "memfd_create", SYS_memfd_create,
					   ARGUMENTS(text, MFD_CLOEXEC), fd);

	if (err)
		return err;
	CLEANUP_CLOSE int ours = remote_take_fd(tracee->remote, (int)*fd);
	if (ours >= 0 && file_write_all(ours, bytes, size) &&
	    ftruncate(ours, (off_t)padded_size) == 0)
		return NULL;
	err = error_from_errno("cannot hand it a file");
	close_in_target(tracee, *fd);
	return err;
}

/* The mailbox's page is mapped first, so that the stub is never found without it. */
static struct error *map_stub(struct injection *injection, struct tracee *tracee)
{
	long fd, start, unused;
	struct error *err = create_file_in_target(tracee, injection->agent->stub_name, stub_code,
						  (size_t)(stub_code_end - stub_code), PAGE, &fd);

	if (err)
		return err;
	err = tracee_syscall(
		tracee, "mmap", SYS_mmap,
		ARGUMENTS(0, 2L * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1),
		&start);
	if (!err) {
		err = tracee_syscall(
			tracee, "mapping code", SYS_mmap,
			ARGUMENTS(start, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, fd),
			&unused);
		if (err)
			error_free(tracee_syscall(tracee, "munmap", SYS_munmap,
						  ARGUMENTS(start, 2L * PAGE), &unused));
		else
			injection->image.stub = (uintptr_t)start;
	}
	close_in_target(tracee, fd);
	return err;
}

/* A socket belongs to the namespace in which it was made, whoever then listens on it. */
static struct error *listen_in_target(struct injection *injection, struct tracee *tracee)
{
	long fd;
	struct error *err = tracee_syscall(tracee, "socket", SYS_socket,
					   ARGUMENTS(AF_UNIX, LISTENER_SOCKET_TYPE), &fd);

	if (err)
		return err;
	err = injection->listen_on(injection->context, remote_take_fd(tracee->remote, (int)fd));
	close_in_target(tracee, fd);
	return error_advise(err, "another network namespace needs Linux 5.6");
}

static bool post(const struct injection *injection, uintptr_t address, const void *value,
		 size_t size)
{
	return remote_write(injection->remote, address, value, size);
}

static struct error *supply_agent(struct injection *injection, struct tracee *tracee)
{
	struct stub_mailbox mailbox;
	long fd;

	if (!remote_read(injection->remote, MAILBOX(injection, functions), &mailbox,
			 sizeof(mailbox)))
		return error_from_errno("cannot read its memory");
	if (injection->image.agent_entry)
		post(injection, MAILBOX(injection, agent_entry), &injection->image.agent_entry,
		     sizeof(mailbox.agent_entry));
	if (injection->image.agent_entry || mailbox.agent_entry || mailbox.agent_fd)
		return NULL;

	struct error *err =
		create_file_in_target(tracee, injection->agent->loaded_name, injection->agent_bytes,
				      injection->agent_size, injection->agent_size, &fd);
	if (err)
		return err;
	snprintf(mailbox.agent_path, sizeof(mailbox.agent_path), "%s/%d",
		 injection->agent->fd_folder, (int)fd);
	mailbox.agent_fd = (int32_t)fd + 1;
	post(injection, MAILBOX(injection, agent_path), mailbox.agent_path,
	     sizeof(mailbox.agent_path));
	post(injection, MAILBOX(injection, agent_fd), &mailbox.agent_fd, sizeof(mailbox.agent_fd));
	return NULL;
}

static struct error *deliver(struct injection *injection, struct tracee *tracee)
{
	const char *entry_name = injection->agent->entry_name;
	static const uint32_t requested = 1;
	struct error *err = NULL;

	for (int i = 0; injection->needs_socket && !err && i < LISTENER_SOCKETS; i++)
		err = listen_in_target(injection, tracee);
	if (!err && !injection->image.stub)
		err = map_stub(injection, tracee);
	if (err)
		return err;
	if (!post(injection, MAILBOX(injection, functions), &injection->image.functions,
		  sizeof(struct stub_functions)) ||
	    !post(injection, MAILBOX(injection, entry_name), entry_name, strlen(entry_name) + 1) ||
	    !post(injection, MAILBOX(injection, request), &injection->request,
		  sizeof(injection->request)))
		return error_from_errno("cannot write to its memory");
	if ((err = supply_agent(injection, tracee)))
		return err;
	injection->delivered =
		post(injection, MAILBOX(injection, requested), &requested, sizeof(requested));
	return NULL;
}

struct error *injection_arm(struct injection *injection, pid_t thread, enum arming *arming)
{
	CLEANUP(tracee_release) struct tracee tracee;
	struct error *err = tracee_hold(&tracee, injection->remote, injection->code, thread);
	long result = STUB_NOT_A_RUBY_THREAD;

	if (!err && !injection->delivered)
		err = deliver(injection, &tracee);
	if (!err)
		err = tracee_run(&tracee, injection->image.stub,
				 (long)MAILBOX(injection, functions), &result);
	if (!err && result == STUB_JOB_TABLE_FULL)
		err = error_new("Ruby's table of postponed jobs is full; try --via probes");
	*arming = result == STUB_ARMED ? ARMING_ARMED : ARMING_NOT_RUBY;
	return err;
}

static const char *file_at(const struct remote *remote, uintptr_t address)
{
	ARRAY_FOR_EACH(mapping, remote->mappings)
		if (mapping->start <= address && address < mapping->end)
			return mapping->path;
	return "";
}

/*
 * Ruby has one handler for all these signals, trapped or not. It queues the signal and wakes the
 * main thread. The stub calls it with SIGVTALRM, which cannot be trapped and has no action.
 */
struct error *injection_wake_main_thread(const struct injection *injection)
{
	static const int handled[] = { SIGTERM, SIGHUP, SIGINT, SIGUSR1, SIGUSR2, SIGALRM };
	const struct remote *remote = injection->remote;
	const char *ruby = file_at(remote, injection->image.functions.is_ruby_thread);
	CLEANUP(tracee_release) struct tracee tracee;
	struct error *err = tracee_hold(&tracee, remote, injection->code, remote->pid);

	for (size_t i = 0; !err && i < ARRAY_SIZE(handled); i++) {
		/* The kernel's struct sigaction fits there, and starts with the handler. */
		uintptr_t action = tracee_write_text(&tracee, ""), handler = 0;
		long unused;

		err = tracee_syscall(&tracee, "sigaction", SYS_rt_sigaction,
				     ARGUMENTS(handled[i], 0, (long)action, sizeof(uint64_t)),
				     &unused);
		if (!err && remote_read(remote, action, &handler, sizeof(handler)) &&
		    !strcmp(file_at(remote, handler), ruby))
			return tracee_run(&tracee, injection->image.stub + (stub_wake - stub_code),
					  (long)handler, &unused);
	}
	return err;
}

enum job_state injection_job_state(const struct injection *injection)
{
	uint32_t requested;
	uint64_t busy;

	if (!injection->delivered)
		return JOB_WAITING;
	/* In this order, since the job counts itself busy before it takes the request. */
	if (!remote_read(injection->remote, MAILBOX(injection, requested), &requested,
			 sizeof(requested)) ||
	    !remote_read(injection->remote, MAILBOX(injection, busy), &busy, sizeof(busy)))
		return JOB_UNREADABLE;
	return requested ? JOB_WAITING : busy ? JOB_RUNNING : JOB_DONE;
}

static uint64_t load_error(const struct injection *injection)
{
	uint64_t address = 0;

	remote_read(injection->remote, MAILBOX(injection, load_error), &address, sizeof(address));
	return address;
}

bool injection_failed_to_load(const struct injection *injection)
{
	return load_error(injection) != 0;
}

struct error *injection_explain_silence(const struct injection *injection)
{
	uint64_t address = load_error(injection);
	char text[256] = "";

	for (size_t i = 0; address && i < sizeof(text) - 1; i++)
		if (!remote_read(injection->remote, address + i, &text[i], 1) || !text[i])
			break;
	if (address)
		return error_new("it could not load the agent (%s); it needs /proc, and glibc "
				 "2.28 or later",
				 text);
	return error_new("its agent could not connect to the recorder; it may be out of file "
			 "descriptors");
}
