/*
 * A signal handler cannot use JNI, so it reads the heap directly. That is sound because it has
 * interrupted the very thread that owns these objects, a global reference keeps them alive, and no
 * pause can start meanwhile. Two collectors also move objects between pauses. Shenandoah marks the
 * old copy, and there we give up. ZGC has no compressed references, and without those we never
 * start.
 */
#include "jvm/interpreter.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

#include "jvm/pauses.h"
#include "jvm/threads.h"

#define MOST_CONTEXTS 1024
#define HANDLE_TAG 3
#define MARK_MOVED 3
#define ELEMENT_CLASS "org/jruby/runtime/backtrace/BacktraceElement"

static struct {
	bool tried;
	_Atomic bool known;
	const uintptr_t *heap_base; /* Often 0, so not a pointer to add to. */
	const int *shift;
	jlong array_start, bytes_start;
	jlong backtrace, backtrace_index, method, filename, line, string_bytes, string_coder;
} layout;

static struct context {
	JNIEnv *_Atomic env;
	_Atomic jobject handle;
	_Atomic int readers;
} contexts[MOST_CONTEXTS];
static size_t next_context;
static pthread_mutex_t writers = PTHREAD_MUTEX_INITIALIZER;

static int32_t int_at(const char *object, jlong offset)
{
	return *(const volatile int32_t *)(object + offset);
}

static const char *unless_moved(const char *object)
{
	return object && (int_at(object, 0) & MARK_MOVED) != MARK_MOVED ? object : NULL;
}

static const char *object_at(const char *object, jlong offset)
{
	uintptr_t narrow = object ? (uint32_t)int_at(object, offset) : 0;

	return narrow ? unless_moved((const char *)(*layout.heap_base + (narrow << *layout.shift)))
		      : NULL;
}

/* Writes UTF-8, in the JVM's own form: a surrogate is encoded like any other unit. */
static bool copy_string(const char *string, char *out, size_t size)
{
	const char *array = object_at(string, layout.string_bytes), *end = out + size - 4;

	*out = '\0';
	if (!array)
		return false;

	const uint8_t *bytes = (const uint8_t *)array + layout.bytes_start;
	int32_t length = int_at(array, layout.bytes_start - 4);
	int width = string[layout.string_coder] ? 2 : 1;
	for (int32_t i = 0; i + width <= length && out < end; i += width) {
		unsigned unit = width == 2 ? bytes[i] | (unsigned)bytes[i + 1] << 8 : bytes[i];

		if (unit >= 0x800) {
			*out++ = (char)(0xe0 | unit >> 12);
			*out++ = (char)(0x80 | (unit >> 6 & 0x3f));
		} else if (unit >= 0x80) {
			*out++ = (char)(0xc0 | unit >> 6);
		}
		*out++ = (char)(unit < 0x80 ? unit : 0x80 | (unit & 0x3f));
	}
	*out = '\0';
	return length > 0;
}

static size_t read_backtrace(jobject handle, struct interpreted_call *calls)
{
	const char *slot = (const char *)handle - ((uintptr_t)handle & HANDLE_TAG);
	const char *context = unless_moved(*(const char *const volatile *)slot);
	const char *array = object_at(context, layout.backtrace);
	int32_t index = array ? int_at(context, layout.backtrace_index) : -1;
	size_t count = 0;

	if (!array || index >= int_at(array, layout.array_start - 4))
		return 0;
	for (; index >= 0 && count < MOST_INTERPRETED_CALLS; index--, count++) {
		const char *element = object_at(array, layout.array_start + 4 * (jlong)index);
		struct interpreted_call *call = &calls[count];

		if (!element || !copy_string(object_at(element, layout.filename), call->file,
					     sizeof(call->file)))
			break;
		copy_string(object_at(element, layout.method), call->method, sizeof(call->method));
		call->line = int_at(element, layout.line) + 1;
	}
	return count;
}

static struct context *context_of(JNIEnv *env)
{
	for (size_t i = 0; i < MOST_CONTEXTS && contexts[i].env; i++)
		if (contexts[i].env == env)
			return &contexts[i];
	return NULL;
}

size_t interpreter_read(JNIEnv *env, struct interpreted_call calls[MOST_INTERPRETED_CALLS])
{
	struct context *context = layout.known ? context_of(env) : NULL;

	if (!context || !pauses_hold())
		return 0;
	context->readers++;
	jobject handle = context->handle;
	size_t count = handle && context->env == env ? read_backtrace(handle, calls) : 0;
	context->readers--;
	pauses_let_go();
	return count;
}

static uint64_t exported_number(const char *name)
{
	const uint64_t *number = dlsym(RTLD_DEFAULT, name);

	return number ? *number : 0;
}

/* From the table that HotSpot exports for debuggers. The field's prefix differs by version. */
static const void *compressed_oops_field(const char *name)
{
	const char *const *table = dlsym(RTLD_DEFAULT, "gHotSpotVMStructs");
	uint64_t stride = exported_number("gHotSpotVMStructEntryArrayStride");
	uint64_t type_at = exported_number("gHotSpotVMStructEntryTypeNameOffset");
	uint64_t field_at = exported_number("gHotSpotVMStructEntryFieldNameOffset");
	uint64_t address_at = exported_number("gHotSpotVMStructEntryAddressOffset");

	for (const char *entry = table && stride ? *table : NULL; entry; entry += stride) {
		const char *type = *(const char *const *)(entry + type_at);
		const char *field = *(const char *const *)(entry + field_at);

		if (!type || !field)
			break;
		if (!strcmp(type, "CompressedOops") && !strcmp(strrchr(field, '_') ?: "", name))
			return *(const void *const *)(entry + address_at);
	}
	return NULL;
}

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

static bool learn_layout(JNIEnv *jni, jobject context)
{
	jobject array = get(jni, context, "backtrace", "[L" ELEMENT_CLASS ";");
	jobject element = array ? (*jni)->GetObjectArrayElement(jni, array, 0) : NULL;

	(*jni)->ExceptionClear(jni);
	jobject string = (*jni)->NewStringUTF(jni, "");
	(*jni)->ExceptionClear(jni);
	layout.heap_base = compressed_oops_field("_base");
	layout.shift = compressed_oops_field("_shift");
	layout.array_start = unsafe_constant(jni, "ARRAY_OBJECT_BASE_OFFSET");
	layout.bytes_start = unsafe_constant(jni, "ARRAY_BYTE_BASE_OFFSET");
	/* With a longer header, padding may follow an array's length. */
	return layout.heap_base && layout.shift && layout.array_start <= 16 &&
	       layout.bytes_start == layout.array_start &&
	       unsafe_constant(jni, "ARRAY_OBJECT_INDEX_SCALE") == 4 &&
	       find_offset(jni, context, "backtrace", "[L" ELEMENT_CLASS ";", &layout.backtrace) &&
	       find_offset(jni, context, "backtraceIndex", "I", &layout.backtrace_index) &&
	       find_offset(jni, element, "method", "Ljava/lang/String;", &layout.method) &&
	       find_offset(jni, element, "filename", "Ljava/lang/String;", &layout.filename) &&
	       find_offset(jni, element, "line", "I", &layout.line) &&
	       find_offset(jni, string, "value", "[B", &layout.string_bytes) &&
	       find_offset(jni, string, "coder", "B", &layout.string_coder);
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

/* JRuby keeps it in a ThreadLocal, behind a soft reference. With two runtimes we cannot choose. */
static jobject context_in(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
	jobject map = get(jni, thread, "threadLocals", "Ljava/lang/ThreadLocal$ThreadLocalMap;");
	jobject table = get(jni, map, "table", "[Ljava/lang/ThreadLocal$ThreadLocalMap$Entry;");
	jobject found = NULL;

	for (jsize i = table ? (*jni)->GetArrayLength(jni, table) : 0; i--;) {
		jobject entry = (*jni)->GetObjectArrayElement(jni, table, i);
		jobject value = get(jni, entry, "value", "Ljava/lang/Object;");

		if (!is_a(jvmti, jni, value, "Ljava/lang/ref/SoftReference;"))
			continue;
		value = get(jni, value, "referent", "Ljava/lang/Object;");
		if (!is_a(jvmti, jni, value, "Lorg/jruby/runtime/ThreadContext;"))
			continue;
		if (found)
			return NULL;
		found = value;
	}
	return found;
}

static void release(JNIEnv *jni, struct context *context)
{
	jobject handle = atomic_exchange(&context->handle, NULL);

	while (context->readers)
		sched_yield();
	if (handle)
		(*jni)->DeleteGlobalRef(jni, handle);
}

static void remember(JNIEnv *jni, JNIEnv *env, jobject found)
{
	pthread_mutex_lock(&writers);
	struct context *context = context_of(env) ?: &contexts[next_context++ % MOST_CONTEXTS];
	release(jni, context);
	context->env = env;
	context->handle = (*jni)->NewGlobalRef(jni, found);
	pthread_mutex_unlock(&writers);
}

void interpreter_find_context(jvmtiEnv *jvmti, JNIEnv *jni, JNIEnv *wanted)
{
	jobject found = NULL;
	jthread *all;
	jint count;

	if ((layout.tried && !layout.known) || (*jvmti)->GetAllThreads(jvmti, &count, &all))
		return;
	for (jint i = 0; i < count; i++)
		if (threads_env_of(jni, all[i]) == wanted)
			found = context_in(jvmti, jni, all[i]);
	(*jvmti)->Deallocate(jvmti, (unsigned char *)all);
	if (found && !layout.tried) {
		layout.tried = true;
		layout.known = learn_layout(jni, found);
	}
	/* Another class loader may hold another version of JRuby. */
	jlong offset;
	if (find_offset(jni, found, "backtrace", "[L" ELEMENT_CLASS ";", &offset) &&
	    offset == layout.backtrace)
		remember(jni, wanted, found);
}

void interpreter_forget_current(JNIEnv *jni)
{
	struct context *context = context_of(jni);

	if (!context)
		return;
	pthread_mutex_lock(&writers);
	release(jni, context);
	pthread_mutex_unlock(&writers);
}

void interpreter_forget(JNIEnv *jni)
{
	pthread_mutex_lock(&writers);
	for (size_t i = 0; i < MOST_CONTEXTS; i++)
		release(jni, &contexts[i]);
	pthread_mutex_unlock(&writers);
}
