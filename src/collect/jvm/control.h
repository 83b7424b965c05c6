/* Commands to a running HotSpot JVM, over its attach socket. */
#pragma once

#include "collect/attach/remote.h"

/* Its /tmp as we reach it, followed by the name. The caller frees it. */
char *jvm_temporary_path(pid_t pid, const char *name);

/* It has set up the signal by which it is asked to listen, or listens already. */
bool jvm_is_reachable(pid_t pid);

/* Runs a jcmd command. One that succeeds prints nothing, so any reply is an error. */
[[nodiscard]] struct error *jvm_run_silent_command(pid_t pid, int pidfd, const char *command);

/* Sends an operation with up to three arguments, and gives the text that follows a status of 0. */
[[nodiscard]] struct error *jvm_request(pid_t pid, int pidfd, const char *const words[4],
					char **reply);
