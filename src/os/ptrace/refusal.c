#include "os/ptrace/refusal.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "os/procfs.h"

static long yama_scope(void)
{
	CLEANUP_FREE char *text = NULL;

	error_free(file_read("/proc/sys/kernel/yama/ptrace_scope", 64, &text, NULL));
	return text ? strtol(text, NULL, 10) : 0;
}

static struct error *name_obstacle(pid_t pid)
{
	long tracer = procfs_status(pid, "TracerPid"), owner = procfs_status(pid, "Uid");

	if (tracer > 0)
		return error_new("process %ld, a debugger or tracer, has it; detach that first",
				 tracer);
	if (yama_scope() >= 3)
		return error_new(
			"Yama forbids it until a reboot (ptrace_scope is 3); start the program "
			"with `pausewatch record --` instead");
	if (geteuid() != 0 && owner != geteuid())
		return error_new("it belongs to user %ld; run pausewatch as root or that user",
				 owner);
	if (geteuid() != 0 && yama_scope())
		return error_new(
			"Yama forbids it (ptrace_scope is %ld); run pausewatch as root, or set "
			"kernel.yama.ptrace_scope=0",
			yama_scope());
	if (geteuid() != 0)
		return error_new(
			"it has changed its user or is not dumpable, or seccomp forbids it; run "
			"pausewatch as root");
	return error_new("pausewatch lacks CAP_SYS_PTRACE, or seccomp forbids it; in a container, "
			 "add the capability (docker run --cap-add SYS_PTRACE)");
}

struct error *refusal_explain(pid_t pid)
{
	return error_coded(EPERM, error_wrap(name_obstacle(pid), "ptrace is refused"));
}
