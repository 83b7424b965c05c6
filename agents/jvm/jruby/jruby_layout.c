#include "jvm/jruby/jruby_layout.h"

#include <string.h>

#include "jvm/walk/threads.h"
#include "jvm/walk/vm_structs.h"

#define LOCAL_REFERENCES 32
#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define MAP "Ljava/lang/ThreadLocal$ThreadLocalMap;"
#define ENTRIES "[Ljava/lang/ThreadLocal$ThreadLocalMap$Entry;"
#define BACKTRACE "[Lorg/jruby/runtime/backtrace/BacktraceElement;"

/* The objects on the way from a thread to its context. */
struct path {
	jobject thread, map, entry, context;
};

/* These helpers pass NULL along, so that a chain of them is checked once, at its end. */
static jfieldID field_of(JNIEnv *jni, jobject object, const char *name, const char *type)
{
	jclass class = object ? (*jni)->GetObjectClass(jni, object) : NULL;
	jfieldID field = class ? (*jni)->GetFieldID(jni, class, name, type) : NULL;

	(*jni)->ExceptionClear(jni);
	return field;
}

static jobject get(JNIEnv *jni, jobject object, const char *name, const char *type)
{
	jfieldID field = field_of(jni, object, name, type);

	return field ? (*jni)->GetObjectField(jni, object, field) : NULL;
}

static jint unsafe_constant(JNIEnv *jni, const char *name)
{
	jclass class = (*jni)->FindClass(jni, "sun/misc/Unsafe");
	jfieldID field = class ? (*jni)->GetStaticFieldID(jni, class, name, "I") : NULL;

	(*jni)->ExceptionClear(jni);
	return field ? (*jni)->GetStaticIntField(jni, class, field) : 0;
}

/* HotSpot's id of an instance field is its offset, above two flags. */
static bool find_offset(JNIEnv *jni, jobject object, const char *name, const char *type,
			jlong *offset)
{
	uintptr_t id = (uintptr_t)field_of(jni, object, name, type);

	*offset = (jlong)(id >> 2);
	return (id & 3) == 2 && *offset < 4096;
}

static bool learn_jvm(JNIEnv *jni, struct jruby_layout *layout)
{
	jobject string = (*jni)->NewStringUTF(jni, "");
	struct vm_field base, shift, thread;

	(*jni)->ExceptionClear(jni);
	if (!(vm_field_find("CompressedOops", "_base", &base) ||
	      vm_field_find("CompressedOops", "_narrow_oop._base", &base)) ||
	    !(vm_field_find("CompressedOops", "_shift", &shift) ||
	      vm_field_find("CompressedOops", "_narrow_oop._shift", &shift)) ||
	    !(vm_field_find("JavaThread", "_vthread", &thread) ||
	      vm_field_find("JavaThread", "_threadObj", &thread)) ||
	    strcmp(thread.type, "OopHandle") != 0 || !threads_env_offset())
		return false;
	layout->heap_base = base.address;
	layout->shift = shift.address;
	layout->current_thread = (jlong)thread.offset - threads_env_offset();
	layout->array_start = unsafe_constant(jni, "ARRAY_OBJECT_BASE_OFFSET");
	/* With a longer header, padding may follow an array's length. */
	return layout->array_start <= 16 &&
	       unsafe_constant(jni, "ARRAY_BYTE_BASE_OFFSET") == layout->array_start &&
	       unsafe_constant(jni, "ARRAY_OBJECT_INDEX_SCALE") == 4 &&
	       find_offset(jni, string, "value", "[B", &layout->string_bytes) &&
	       find_offset(jni, string, "coder", "B", &layout->string_coder);
}

static bool learn_layout(JNIEnv *jni, const struct path *path, struct jruby_layout *layout)
{
	jobject array = get(jni, path->context, "backtrace", BACKTRACE);
	jobject element = array ? (*jni)->GetObjectArrayElement(jni, array, 0) : NULL;

	(*jni)->ExceptionClear(jni);
	return learn_jvm(jni, layout) &&
	       find_offset(jni, path->thread, "threadLocals", MAP, &layout->thread_locals) &&
	       find_offset(jni, path->map, "table", ENTRIES, &layout->table) &&
	       find_offset(jni, path->entry, "value", OBJECT, &layout->entry_value) &&
	       find_offset(jni, path->entry, "referent", OBJECT, &layout->referent) &&
	       find_offset(jni, path->context, "backtrace", BACKTRACE, &layout->backtrace) &&
	       find_offset(jni, path->context, "backtraceIndex", "I", &layout->backtrace_index) &&
	       find_offset(jni, element, "method", STRING, &layout->method) &&
	       find_offset(jni, element, "filename", STRING, &layout->filename) &&
	       find_offset(jni, element, "line", "I", &layout->line);
}

static bool is_a(jvmtiEnv *jvmti, JNIEnv *jni, jobject object, const char *wanted)
{
	char *signature;

	if (!object || (*jvmti)->GetClassSignature(jvmti, (*jni)->GetObjectClass(jni, object),
						   &signature, NULL))
		return false;

	bool same = !strcmp(signature, wanted);
	(*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
	return same;
}

static void search_entry(jvmtiEnv *jvmti, JNIEnv *jni, struct path *path,
			 struct jruby_runtimes *runtimes)
{
	jobject key = get(jni, path->entry, "referent", OBJECT);
	size_t count = runtimes->count;
	struct jruby_layout layout;

	if (count == MOST_RUNTIMES ||
	    !is_a(jvmti, jni, key, "Lorg/jruby/internal/runtime/ThreadService;"))
		return;
	for (size_t i = 0; i < count; i++)
		if ((*jni)->IsSameObject(jni, key, runtimes->services[i]))
			return;
	path->context = get(jni, get(jni, path->entry, "value", OBJECT), "referent", OBJECT);
	if (!is_a(jvmti, jni, path->context, "Lorg/jruby/runtime/ThreadContext;") ||
	    !learn_layout(jni, path, &layout))
		return;
	if (!count)
		runtimes->layout = layout;
	/* Another class loader may hold another version of JRuby. */
	if (memcmp(&layout, &runtimes->layout, sizeof(layout)) != 0)
		return;
	runtimes->services[count] = (*jni)->NewWeakGlobalRef(jni, key);
	(*jni)->ExceptionClear(jni);
	if (runtimes->services[count])
		runtimes->count++;
}

static void search_thread(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread,
			  struct jruby_runtimes *runtimes)
{
	struct path path = { .thread = thread, .map = get(jni, thread, "threadLocals", MAP) };
	jobject table = get(jni, path.map, "table", ENTRIES);

	for (jsize i = table ? (*jni)->GetArrayLength(jni, table) : 0; i--;) {
		if ((*jni)->PushLocalFrame(jni, LOCAL_REFERENCES))
			return;
		path.entry = (*jni)->GetObjectArrayElement(jni, table, i);
		search_entry(jvmti, jni, &path, runtimes);
		(*jni)->PopLocalFrame(jni, NULL);
	}
}

void jruby_runtimes_search(jvmtiEnv *jvmti, JNIEnv *jni, struct jruby_runtimes *runtimes)
{
	struct jruby_layout layout;
	jthread *all;
	jint count;

	if (!learn_jvm(jni, &layout) || (*jvmti)->GetAllThreads(jvmti, &count, &all))
		return;
	for (jint i = 0; i < count && !(*jni)->PushLocalFrame(jni, LOCAL_REFERENCES); i++) {
		search_thread(jvmti, jni, all[i], runtimes);
		(*jni)->PopLocalFrame(jni, NULL);
	}
	(*jni)->ExceptionClear(jni);
	(*jvmti)->Deallocate(jvmti, (unsigned char *)all);
}
