/* What the recorder and the JVM agent agree on, besides the records. */
#pragma once

#define JVM_AGENT_FILE "libpausewatch_jvm.so"
/* "off" forbids a second try at a stack that the JVM could not walk. */
#define JVM_RETRY_VARIABLE "PAUSEWATCH_JVM_RETRY"

/* What loading it into a running JVM returns. */
enum jvm_agent_status {
	JVM_AGENT_STARTED,
	JVM_AGENT_UNSUPPORTED,
	JVM_AGENT_BUSY,
	JVM_AGENT_NO_RECORDER,
};
