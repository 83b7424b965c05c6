/* HotSpot, whatever language runs on it. */
#include "runtimes/runtime.h"

const struct runtime jvm_runtime = {
	.name = "jvm",
	.display_name = "The JVM",
	.capabilities = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS,
	.cpu_resolution_ns = 10 * NS_PER_MS,
	.safepoint_log_options = "-Xlog:gc*,safepoint (JDK 8: -XX:+PrintGCApplicationStoppedTime)",
	.is_pinned = false, /* A JVM that sees one core picks another collector. */
};
