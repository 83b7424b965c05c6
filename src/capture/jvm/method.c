/* A JVM is recorded by a GC log that we ask it to write. Its agent only samples source lines. */
#include "capture/jvm/method.h"

#include "capture/jvm/control.h"

static bool is_in(const struct remote *remote)
{
	return remote_mapping_named(remote, "libjvm.so") != NULL;
}

static bool has_started(const struct remote *remote)
{
	return jvm_is_reachable(remote->pid);
}

const struct capture_method jvm_capture = {
	.runtime = "jvm",
	.reaches_descendants = true,
	.instrument = jvm_instrument,
	.is_in = is_in,
	.has_started = has_started,
	.attach = jvm_attach,
	.heap_tool = "it is a JVM; `jcmd PID GC.class_histogram` counts its objects by class, and "
		     "Eclipse MAT finds their holders in what `jcmd PID GC.heap_dump FILE` writes",
	.has_agent = true,
	.agent_joins_log = true,
};
