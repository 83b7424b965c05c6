/* Gets the agent that samples source lines into a JVM. */
#pragma once

#include "collect/attach/remote.h"
#include "collect/collector.h"

/* A path that any JVM can load, now or after we have gone. The caller frees it. */
[[nodiscard]] struct error *jvm_agent_publish(char **path);

[[nodiscard]] struct error *jvm_agent_load(struct collector *collector, const struct remote *remote,
					   unsigned sample_hz);
