/* Gets the agent that samples source lines into a JVM. */
#pragma once

#include "capture/capture.h"
#include "os/ptrace/remote.h"

/* Fails, with the way out, on a processor that the agent does not run on. */
[[nodiscard]] struct error *jvm_agent_check_support(void);

/* A path that any JVM can load, now or after we have gone. The caller frees it. */
[[nodiscard]] struct error *jvm_agent_publish(char **path);

[[nodiscard]] struct error *jvm_agent_load(struct capture *capture, const struct remote *remote);

/* For a JVM that is starting with -XX:+StartAttachListener. A failure is a note on `process`. */
void jvm_agent_load_once_started(struct capture *capture, pid_t pid, int64_t process);
