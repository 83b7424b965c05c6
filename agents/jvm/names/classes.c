#include "jvm/names/classes.h"

#include <pthread.h>
#include <stdatomic.h>

#include "jvm/walk/catch_all.h"
#include "jvm/walk/code_map.h"

#define HAS_OLD_CODE 1

static _Atomic pthread_t listing_thread;

void JNICALL classes_on_prepare(jvmtiEnv *jvmti, JNIEnv *, jthread, jclass class)
{
	jmethodID *methods;
	jint count;

	if (!(*jvmti)->GetClassMethods(jvmti, class, &count, &methods))
		(*jvmti)->Deallocate(jvmti, (unsigned char *)methods);
}

void classes_prepare_loaded(jvmtiEnv *jvmti)
{
	jclass *classes;
	jint count;

	if ((*jvmti)->GetLoadedClasses(jvmti, &count, &classes))
		return;
	for (jint i = 0; i < count; i++)
		classes_on_prepare(jvmti, NULL, NULL, classes[i]);
	(*jvmti)->Deallocate(jvmti, (unsigned char *)classes);
}

void JNICALL classes_on_compiled(jvmtiEnv *jvmti, jmethodID method, jint size, const void *start,
				 jint, const jvmtiAddrLocationMap *, const void *details)
{
	jboolean modifiable;
	jclass class;

	code_map_add(start, size);
	catch_all_learn(start, size, details);
	if (listing_thread == pthread_self() &&
	    !(*jvmti)->GetMethodDeclaringClass(jvmti, method, &class) &&
	    !(*jvmti)->IsModifiableClass(jvmti, class, &modifiable) && modifiable)
		(*jvmti)->SetTag(jvmti, class, HAS_OLD_CODE);
}

/* Retransforming changes nothing in a class, but the JVM throws its compiled code away. */
bool classes_recompile(jvmtiEnv *jvmti, JNIEnv *jni)
{
	const jvmtiCapabilities needed = { .can_retransform_classes = 1, .can_tag_objects = 1 };
	jobject *classes;
	jint count;

	if ((*jvmti)->AddCapabilities(jvmti, &needed))
		return false;
	listing_thread = pthread_self();
	(*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD);
	listing_thread = 0;
	if ((*jvmti)->GetObjectsWithTags(jvmti, 1, &(jlong){ HAS_OLD_CODE }, &count, &classes,
					 NULL))
		return false;

	bool done = !count || !(*jvmti)->RetransformClasses(jvmti, count, classes);
	(*jni)->ExceptionClear(jni);
	for (jint i = 0; i < count; i++)
		(*jvmti)->SetTag(jvmti, classes[i], 0);
	(*jvmti)->Deallocate(jvmti, (unsigned char *)classes);
	return done;
}
