/*
 * The JVM agent's entry points, and the thread that serves one recorder. Whatever goes wrong, the
 * JVM starts and runs on. A later recorder loads the agent again, which gives it a new thread.
 */
#include <jvmti.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/sampler.h"
#include "common/session.h"
#include "jvm/allocations.h"
#include "jvm/names/classes.h"
#include "jvm/names/stacks.h"
#include "jvm/own_recorder.h"
#include "jvm/rounds.h"
#include "jvm/walk/code_map.h"
#include "jvm/walk/pauses.h"
#include "jvm/walk/threads.h"
#include "jvm/walk/walker.h"
#include "wire/jvm_agent.h"
#include "wire/request.h"

/* The JVM's own threads start without an event. */
#define THREAD_SEARCH_NS (200 * NS_PER_MS)
#define RECORDER_PATIENCE_MS 10000
#define THREAD_NAME "pausewatch"

struct options {
	struct agent_request asked;
	const char *recorder, *retry, *recompile;
	const char *file, *rate; /* As the user typed them, for a recorder that we start. */
};

static struct {
	JavaVM *vm;
	jvmtiEnv *jvmti;
	struct options at_load;
	pthread_mutex_t lock; /* Over starting and joining the thread. */
	pthread_t thread;
	bool has_thread;
	_Atomic bool events_on, sampling, dying;
} agent = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* Cuts the text up, and points into it. Returns false if it has an unknown option. */
static bool parse_options(char *text, struct options *options)
{
	for (char *value; text && *text;) {
		value = strsep(&text, ",");
		const char *name = strsep(&value, "=");

		if (!strcmp(name, "rate"))
			options->rate = value;
		if (!strcmp(name, "recorder"))
			options->recorder = value;
		else if (!strcmp(name, "retry"))
			options->retry = value;
		else if (!strcmp(name, "recompile"))
			options->recompile = value;
		else if (!strcmp(name, "file"))
			options->file = value;
		else if (!request_set_option(&options->asked, name, value))
			return false;
	}
	return true;
}

static void switch_events(bool on)
{
	static const jvmtiEvent events[] = {
		JVMTI_EVENT_CLASS_LOAD,
		JVMTI_EVENT_CLASS_PREPARE,
		JVMTI_EVENT_COMPILED_METHOD_LOAD,
		JVMTI_EVENT_DYNAMIC_CODE_GENERATED,
		JVMTI_EVENT_GARBAGE_COLLECTION_START,
		JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
		JVMTI_EVENT_THREAD_END,
		JVMTI_EVENT_THREAD_START,
	};
	jvmtiEnv *jvmti = agent.jvmti;

	for (size_t i = 0; i < sizeof(events) / sizeof(*events); i++)
		(*jvmti)->SetEventNotificationMode(jvmti, on ? JVMTI_ENABLE : JVMTI_DISABLE,
						   events[i], NULL);
	agent.events_on = on;
}

static void sample_while_recorded(JNIEnv *jni)
{
	for (int64_t searched_ns = 0; session_ring() && !agent.dying;) {
		if (rounds_wait() || monotonic_ns() - searched_ns > THREAD_SEARCH_NS) {
			searched_ns = monotonic_ns();
			sampler_refresh();
		}
		stacks_send_waiting(agent.jvmti, jni);
		allocations_refresh(jni);
	}
}

static void *serve(void *)
{
	JavaVMAttachArgs identity = { JNI_VERSION_1_8, THREAD_NAME, NULL };
	JavaVM *vm = agent.vm;
	JNIEnv *jni;
	bool attached = !(*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&jni, &identity);

	/* The JVM tells the kernel only the names of threads that it started. */
	pthread_setname_np(pthread_self(), THREAD_NAME);
	if (attached)
		sample_while_recorded(jni);
	sampler_stop();
	if (attached) {
		allocations_stop(agent.jvmti);
		stacks_send_waiting(agent.jvmti, jni);
		allocations_finish(jni);
		stacks_forget(agent.jvmti);
		switch_events(false);
		(*vm)->DetachCurrentThread(vm);
	}
	session_close();
	return NULL;
}

static void join_thread(void)
{
	if (!agent.has_thread)
		return;
	rounds_end_wait();
	pthread_join(agent.thread, NULL);
	agent.has_thread = false;
}

/* A JVM that will archive its classes crashes at exit if some of them were retransformed. */
static void adopt_old_code(JNIEnv *jni, const struct options *options)
{
	if (options->recompile && !strcmp(options->recompile, "off")) {
		(*agent.jvmti)->GenerateEvents(agent.jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD);
		profile_send_note(
			NOTE_WARNING, "stale_code",
			"This JVM archives its classes, so code from before the agent was "
			"loaded was not compiled again. Its samples may be on the wrong "
			"lines.");
	} else if (!classes_recompile(agent.jvmti, jni)) {
		profile_send_note(NOTE_WARNING, "stale_code",
				  "Code that was compiled before the attach could not be compiled "
				  "again, so its samples may be on the wrong lines.");
	}
}

static void prepare_jvm(JNIEnv *jni, const struct options *options)
{
	jvmtiEnv *jvmti = agent.jvmti;
	bool has_old_code = !agent.events_on;

	switch_events(true);
	/* The last recorder may have detached during a pause, whose end we then missed. */
	if (has_old_code)
		pauses_on_end(jvmti);
	(*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
	if (has_old_code)
		adopt_old_code(jni, options);
	classes_prepare_loaded(jvmti);
	threads_adopt(jvmti, jni);
}

/* JVMTI's own stacks are exact, so allocations alone need no new code and no events but these. */
static void prepare_jvm_for_allocations(JNIEnv *jni)
{
	jvmtiEnv *jvmti = agent.jvmti;

	switch_events(false);
	pauses_on_end(jvmti);
	(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE,
					   JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NULL);
	(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE,
					   JVMTI_EVENT_GARBAGE_COLLECTION_START, NULL);
	threads_adopt(jvmti, jni);
}

static enum jvm_agent_status start_locked(JNIEnv *jni, const struct options *options)
{
	const char *retry = agent.at_load.retry ?: options->retry;
	struct wire_hello hello = { .runtime = "jvm" };

	if (session_ring() || agent.dying)
		return JVM_AGENT_BUSY;
	join_thread();
	if (!walker_init(!retry || strcmp(retry, "off") != 0))
		return JVM_AGENT_UNSUPPORTED;
	if (!options->recorder || !session_open(options->recorder, 0, &hello))
		return JVM_AGENT_NO_RECORDER;
	if (options->asked.sample_hz)
		prepare_jvm(jni, options);
	else
		prepare_jvm_for_allocations(jni);
	rounds_set_length(&options->asked);
	if (options->asked.allocations)
		allocations_start(agent.jvmti);
	agent.has_thread =
		(sampler_start(&options->asked, walker_on_sample) || options->asked.allocations) &&
		!pthread_create(&agent.thread, NULL, serve, NULL);
	if (agent.has_thread)
		return JVM_AGENT_STARTED;
	sampler_stop();
	allocations_stop(agent.jvmti);
	allocations_finish(jni);
	session_close();
	return JVM_AGENT_UNSUPPORTED;
}

static enum jvm_agent_status start(JNIEnv *jni, const struct options *options)
{
	pthread_mutex_lock(&agent.lock);
	enum jvm_agent_status status = start_locked(jni, options);
	agent.sampling = agent.has_thread;
	pthread_mutex_unlock(&agent.lock);
	return status;
}

static void JNICALL on_vm_init(jvmtiEnv *, JNIEnv *jni, jthread)
{
	struct options options = { .recorder = getenv(WIRE_ADDRESS_VARIABLE),
				   .asked = request_from_environment(),
				   .retry = getenv(JVM_RETRY_VARIABLE) };

	if (!agent.at_load.file)
		start(jni, &options);
	else if (own_recorder_start(agent.at_load.file, agent.at_load.rate,
				    agent.at_load.asked.allocations))
		for (int ms = 0; ms < RECORDER_PATIENCE_MS && !agent.sampling; ms++)
			if (own_recorder_has_ended(1))
				break;
	if (!agent.sampling)
		switch_events(false);
}

static void JNICALL on_vm_death(jvmtiEnv *, JNIEnv *)
{
	agent.dying = true;
	pthread_mutex_lock(&agent.lock);
	join_thread();
	pthread_mutex_unlock(&agent.lock);
	own_recorder_finish();
}

static void JNICALL on_thread_start(jvmtiEnv *, JNIEnv *jni, jthread)
{
	threads_add_current(jni);
	sampler_announce_thread(gettid());
	rounds_end_wait();
}

static void JNICALL on_thread_end(jvmtiEnv *, JNIEnv *jni, jthread)
{
	threads_forget_current(jni);
}

/* AsyncGetCallTrace refuses to work unless someone listens to this. */
static void JNICALL on_class_load(jvmtiEnv *, JNIEnv *, jthread, jclass)
{
}

static bool connect_to_jvm(JavaVM *vm)
{
	const jvmtiCapabilities needed = { .can_get_source_file_name = 1,
					   .can_get_line_numbers = 1,
					   .can_generate_compiled_method_load_events = 1,
					   .can_generate_garbage_collection_events = 1 };
	const jvmtiEventCallbacks callbacks = { .VMInit = on_vm_init,
						.VMDeath = on_vm_death,
						.ThreadStart = on_thread_start,
						.ThreadEnd = on_thread_end,
						.ClassLoad = on_class_load,
						.ClassPrepare = classes_on_prepare,
						.CompiledMethodLoad = classes_on_compiled,
						.DynamicCodeGenerated = code_map_on_stub,
						.GarbageCollectionStart = pauses_on_start,
						.GarbageCollectionFinish = pauses_on_end,
						.SampledObjectAlloc = allocations_on_sample };
	jvmtiEnv *jvmti;

	if (agent.jvmti)
		return true;
	if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) ||
	    (*jvmti)->AddCapabilities(jvmti, &needed) ||
	    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof(callbacks)))
		return false;
	(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
	(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
	agent.vm = vm;
	agent.jvmti = jvmti;
	return true;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *text, void *)
{
	static char *kept_text;

	kept_text = text ? strdup(text) : NULL;
	if (!parse_options(kept_text, &agent.at_load) ||
	    !(agent.at_load.file || text == NULL || !*text))
		fputs("pausewatch: not recording: the agent takes "
		      "file=OUT[,rate=HZ][,allocations=1][,retry=off]\n",
		      stderr);
	else if (connect_to_jvm(vm))
		switch_events(true);
	return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *text, void *)
{
	char copy[WIRE_ADDRESS_SIZE + 256];
	struct options options = { 0 };
	JNIEnv *jni;

	snprintf(copy, sizeof(copy), "%s", text ?: "");
	if (!parse_options(copy, &options) || !connect_to_jvm(vm) ||
	    (*vm)->GetEnv(vm, (void **)&jni, JNI_VERSION_1_8) ||
	    (*jni)->PushLocalFrame(jni, 1 << 16))
		return JVM_AGENT_UNSUPPORTED;

	enum jvm_agent_status status = start(jni, &options);
	(*jni)->PopLocalFrame(jni, NULL);
	return (jint)status;
}
