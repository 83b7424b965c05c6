/*
 * A new thread stores its own JNIEnv. For a thread that began before the agent, it is found inside
 * HotSpot's thread object, whose address is both in Thread.eetop and under some pthread key.
 *
 * Rules: only threads_adopt adds to the list of older threads, and each removes only itself. A
 * signal handler reads the list without a lock, and trusts no JNIEnv that is not in it.
 */
#include "jvm/walk/threads.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define MOST_ADOPTED 8192

/* Any other model may allocate at first use. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
	JNIEnv *volatile env;
	volatile unsigned adoption;
} own;

static struct {
	jfieldID address_field;
	ptrdiff_t env_offset;
	pthread_key_t key;
	JNIEnv *_Atomic envs[MOST_ADOPTED];
	_Atomic size_t count;
	/* We hear of no thread's end between recordings, so each has its own number. */
	_Atomic unsigned adoption;
} threads;

static char *address_of(JNIEnv *jni, jthread thread)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	return (char *)(*jni)->GetLongField(jni, thread, threads.address_field);
}

ptrdiff_t threads_env_offset(void)
{
	return threads.env_offset;
}

static JNIEnv *env_of(JNIEnv *jni, jthread thread)
{
	char *address = threads.env_offset ? address_of(jni, thread) : NULL;

	return address ? (JNIEnv *)(address + threads.env_offset) : NULL;
}

static void learn_layout(jvmtiEnv *jvmti, JNIEnv *jni)
{
	jclass class = (*jni)->FindClass(jni, "java/lang/Thread");
	jthread self;

	threads.address_field = class ? (*jni)->GetFieldID(jni, class, "eetop", "J") : NULL;
	(*jni)->ExceptionClear(jni);
	if (!threads.address_field || (*jvmti)->GetCurrentThread(jvmti, &self))
		return;

	char *address = address_of(jni, self);
	for (pthread_key_t key = 0; address && key < PTHREAD_KEYS_MAX; key++) {
		if (pthread_getspecific(key) == address) {
			threads.key = key;
			threads.env_offset = (char *)jni - address;
			return;
		}
	}
}

void threads_adopt(jvmtiEnv *jvmti, JNIEnv *jni)
{
	jthread *all;
	jint count;

	threads.count = 0;
	threads.adoption++;
	learn_layout(jvmti, jni);
	if ((*jvmti)->GetAllThreads(jvmti, &count, &all))
		return;
	for (jint i = 0; i < count && i < MOST_ADOPTED; i++) {
		threads.envs[i] = env_of(jni, all[i]);
		threads.count++;
	}
	(*jvmti)->Deallocate(jvmti, (unsigned char *)all);
}

static JNIEnv *_Atomic *find_adopted(JNIEnv *env)
{
	for (size_t i = 0, count = threads.count; i < count; i++)
		if (threads.envs[i] == env)
			return &threads.envs[i];
	return NULL;
}

void threads_add_current(JNIEnv *jni)
{
	own.env = jni;
	own.adoption = threads.adoption;
}

void threads_forget_current(JNIEnv *jni)
{
	JNIEnv *_Atomic *adopted = find_adopted(jni);

	if (adopted)
		*adopted = NULL;
	own.env = NULL;
}

JNIEnv *threads_current_env(void)
{
	if (own.env && own.adoption == threads.adoption)
		return own.env;

	char *address = threads.env_offset ? pthread_getspecific(threads.key) : NULL;
	JNIEnv *env = address ? (JNIEnv *)(address + threads.env_offset) : NULL;
	return env && find_adopted(env) ? env : NULL;
}
