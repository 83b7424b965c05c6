/* Part of every agent. See versions.h for the rest of what an older glibc needs. */
#include <gnu/libc-version.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * musl's loader accepts a library that was built for glibc if it knows all the symbols. Agents rely
 * on glibc's internals, so this import, which musl lacks, makes it refuse them before any code
 * runs.
 */
__attribute__((used)) static const char *(*const needs_glibc)(void) = gnu_get_libc_version;

/* glibc has these two from 2.30. They are hidden, so the target never sees ours. */
pid_t gettid(void)
{
	return (pid_t)syscall(SYS_gettid);
}

int tgkill(pid_t tgid, pid_t tid, int signal)
{
	return (int)syscall(SYS_tgkill, tgid, tid, signal);
}
