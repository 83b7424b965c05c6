#include "collect/jvm/agent.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "collect/jvm/control.h"
#include "collect/resources.h"
#include "wire/jvm_agent.h"

struct error *jvm_agent_publish(char **path)
{
	CLEANUP_FREE char *directory = NULL;
	struct error *err = resource_publish((const char *[]){ JVM_AGENT_FILE, NULL }, &directory);

	if (!err)
		*path = must_format("%s/" JVM_AGENT_FILE, directory);
	return err;
}

static struct error *explain_reply(const char *reply)
{
	static const char prefix[] = "return code: ";

	if (!text_starts_with(reply, prefix))
		return error_new("the JVM refused: %s", reply);
	switch (strtol(reply + strlen(prefix), NULL, 10)) {
	case JVM_AGENT_STARTED:
		return NULL;
	case JVM_AGENT_BUSY:
		return error_new("another pausewatch is sampling it; stop that one first");
	case JVM_AGENT_NO_RECORDER:
		return error_new(
			"the agent cannot reach us; run pausewatch in the JVM's container");
	default:
		return error_new("this JVM cannot be sampled; leave out --lines");
	}
}

struct error *jvm_agent_load(struct collector *collector, const struct remote *remote,
			     unsigned sample_hz)
{
	/* Two copies of the agent would contend for one signal. */
	const struct mapping *loaded = remote_mapping_named(remote, JVM_AGENT_FILE);
	CLEANUP_FREE char *path =
		loaded && text_ends_with(loaded->path, ".so") ? must_strdup(loaded->path) : NULL;
	CLEANUP_FREE char *options =
		must_format("recorder=%s,rate=%u,retry=%.3s", collector_address(collector),
			    sample_hz, getenv(JVM_RETRY_VARIABLE) ?: "on");
	CLEANUP_FREE char *reply = NULL;
	struct error *err = path ? NULL : jvm_agent_publish(&path);

	if (!err)
		err = jvm_request(remote->pid, remote->pidfd,
				  (const char *[4]){ "load", path, "true", options }, &reply);
	return error_wrap(err ?: explain_reply(reply), "cannot load the agent");
}
