/* Commands to a running HotSpot JVM, over its attach socket. */
#pragma once

#include "capture/jvm/options.h"
#include "os/ptrace/remote.h"

/* Its /tmp as we reach it, followed by the name. The caller frees it. */
char *jvm_temporary_path(pid_t pid, const char *name);

/* Release them with jvm_options_deinit. */
struct jvm_options jvm_options_of(pid_t pid);

bool jvm_has_socket(pid_t pid);

/* For a name that is too long for the kernel: more than 15 bytes. */
bool jvm_has_thread(pid_t pid, const char *name);

/* It is known to have -XX:+DisableAttachMechanism. */
bool jvm_forbids_attaching(pid_t pid);

/* It has set up the signal by which it is asked to listen, or listens already. */
bool jvm_is_reachable(pid_t pid);

/* Runs a jcmd command. One that succeeds prints nothing, so any reply is an error. */
[[nodiscard]] struct error *jvm_run_silent_command(pid_t pid, int pidfd, const char *command);

/* Sends an operation with up to three arguments, and gives the text that follows a status of 0. */
[[nodiscard]] struct error *jvm_request(pid_t pid, int pidfd, const char *const words[4],
					char **reply);
