/* Turns our GC log on in a running JVM, and loads the agent if samples are asked for. */
#include "capture/jvm/agent.h"
#include "capture/jvm/control.h"
#include "capture/jvm/gc_log.h"
#include "capture/jvm/method.h"
#include "capture/jvm/title.h"

static struct error *start_log(struct capture *capture, const struct remote *remote)
{
	CLEANUP_FREE char *rotation = jvm_log_rotation(remote->pid);

	if (!rotation)
		return error_new(JVM_LOG_NO_ROOM);

	CLEANUP_FREE char *prefix = jvm_log_prefix();
	CLEANUP_FREE char *name = must_format("%s%d.log", prefix, remote->pid);
	CLEANUP_FREE char *output = must_format("/tmp/%s", name);
	CLEANUP_FREE char *title = jvm_title(remote->pid, &(struct strings){ 0 });
	CLEANUP_FREE char *on =
		must_format("VM.log output=%s output_options=\"%s\" what=" JVM_LOG_WHAT
			    " decorators=" JVM_LOG_DECORATORS,
			    output, rotation);
	struct error *err = jvm_run_silent_command(remote->pid, remote->pidfd, on);
	if (err)
		return error_advise(err, "attaching needs JDK 9 or later; `pausewatch record -- "
					 "COMMAND` records a JVM from its start");
	jvm_log_follow(capture,
		       &(struct jvm_log_origin){ remote->pid, name, output, title, false });
	return NULL;
}

struct error *jvm_attach(struct capture *capture, struct remote *remote,
			 const struct attach_options *)
{
	if (remote_mapping_named(remote, "libj9vm"))
		return error_new("it is OpenJ9, and only HotSpot can be recorded");
	if (!request_needs_stacks(capture_request(capture)))
		return start_log(capture, remote);

	struct error *err = jvm_agent_check_support() ?: start_log(capture, remote);
	return err ?: jvm_agent_load(capture, remote);
}
