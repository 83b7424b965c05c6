/*
 * A signal handler cannot use JNI, so it reads the heap directly: from the current thread, through
 * its thread locals, to JRuby's context. It looks anew each time, since fibers may be virtual
 * threads that take turns on one carrier. The agent holds no strong reference to any of these.
 *
 * That is safe because the handler has interrupted the very thread that owns these objects, and
 * holds pauses off. A value that was read after the hold was lost is never used. Two collectors
 * also move objects between pauses. Shenandoah marks the old copy, and there we give up. ZGC has no
 * compressed references, and without those we never start.
 */
#include "jvm/jruby/interpreter.h"

#include <stdint.h>

#include "jvm/jruby/jruby_layout.h"
#include "jvm/walk/pauses.h"
#include "wire/clock.h"

#define HANDLE_TAG 3
#define MARK_MOVED 3
#define MOST_THREAD_LOCALS 4096
#define SEARCH_INTERVAL_NS NS_PER_S

static struct jruby_runtimes runtimes;
static const struct jruby_layout *const layout = &runtimes.layout;

struct reader {
	unsigned hold;
	/* Shenandoah can clear this soft reference, and free the context, without a pause. */
	const volatile int32_t *referent;
	int32_t context;
};

static bool is_valid(const struct reader *reader)
{
	return pauses_still_held(reader->hold) &&
	       (!reader->referent || *reader->referent == reader->context);
}

/* These give 0 or NULL for a NULL object, and once the reader is no longer valid. */
static int32_t int_at(const struct reader *reader, const char *object, jlong offset)
{
	int32_t value =
		object && is_valid(reader) ? *(const volatile int32_t *)(object + offset) : 0;

	return is_valid(reader) ? value : 0;
}

static int32_t length_of(const struct reader *reader, const char *array)
{
	return int_at(reader, array, layout->array_start - 4);
}

static const char *decompress(int32_t reference)
{
	uintptr_t narrow = (uint32_t)reference;

	return narrow ? (const char *)(*layout->heap_base + (narrow << *layout->shift)) : NULL;
}

static const char *unless_moved(const struct reader *reader, const char *object)
{
	return (int_at(reader, object, 0) & MARK_MOVED) != MARK_MOVED ? object : NULL;
}

static const char *object_at(const struct reader *reader, const char *object, jlong offset)
{
	return unless_moved(reader, decompress(int_at(reader, object, offset)));
}

static const char *element_at(const struct reader *reader, const char *array, int32_t index)
{
	return object_at(reader, array, layout->array_start + 4 * (jlong)index);
}

static const char *behind_handle(const void *handle)
{
	const char *slot = (const char *)handle - ((uintptr_t)handle & HANDLE_TAG);

	return handle ? *(const char *const volatile *)slot : NULL;
}

/* Writes UTF-8, in the JVM's own form: a surrogate is encoded like any other unit. */
static bool copy_string(const struct reader *reader, const char *string, char *out, size_t size)
{
	const char *array = object_at(reader, string, layout->string_bytes), *end = out + size - 4;
	int32_t length = length_of(reader, array);

	*out = '\0';
	if (length <= 0)
		return false;

	const uint8_t *bytes = (const uint8_t *)array + layout->array_start;
	int width = int_at(reader, string, layout->string_coder) & 0xff ? 2 : 1;
	for (int32_t i = 0; i + width <= length && out < end && is_valid(reader); i += width) {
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
	return true;
}

static bool is_thread_service(const char *key)
{
	for (size_t i = 0, count = runtimes.count; key && i < count; i++)
		if (behind_handle(runtimes.services[i]) == key)
			return true;
	return false;
}

/* NULL if the thread has entered two runtimes, since we cannot choose. */
static const char *find_context(struct reader *reader, JNIEnv *env)
{
	const void *handle = *(const void *const *)((const char *)env + layout->current_thread);
	const char *thread = unless_moved(reader, behind_handle(handle)), *reference = NULL;
	const char *table =
		object_at(reader, object_at(reader, thread, layout->thread_locals), layout->table);
	int32_t length = length_of(reader, table);

	for (int32_t i = 0; i < length && length <= MOST_THREAD_LOCALS; i++) {
		const char *entry = element_at(reader, table, i);

		if (!is_thread_service(decompress(int_at(reader, entry, layout->referent))))
			continue;
		if (reference)
			return NULL;
		reference = object_at(reader, entry, layout->entry_value);
	}
	reader->context = int_at(reader, reference, layout->referent);
	if (reader->context)
		reader->referent = (const volatile int32_t *)(reference + layout->referent);
	return unless_moved(reader, decompress(reader->context));
}

static size_t read_backtrace(const struct reader *reader, const char *context,
			     struct interpreted_call *calls)
{
	const char *array = object_at(reader, context, layout->backtrace);
	int32_t index = int_at(reader, context, layout->backtrace_index);
	size_t count = 0;

	if (index >= length_of(reader, array))
		return 0;
	for (; index >= 0 && count < MOST_INTERPRETED_CALLS; index--, count++) {
		const char *element = element_at(reader, array, index);
		struct interpreted_call *call = &calls[count];

		if (!copy_string(reader, object_at(reader, element, layout->filename), call->file,
				 sizeof(call->file)))
			break;
		copy_string(reader, object_at(reader, element, layout->method), call->method,
			    sizeof(call->method));
		call->line = int_at(reader, element, layout->line) + 1;
	}
	return is_valid(reader) ? count : 0;
}

size_t interpreter_read(JNIEnv *env, struct interpreted_call calls[MOST_INTERPRETED_CALLS])
{
	struct reader reader = { 0 };

	if (!runtimes.count || !pauses_hold(&reader.hold))
		return 0;

	size_t count = read_backtrace(&reader, find_context(&reader, env), calls);
	pauses_let_go();
	return count;
}

void interpreter_find_runtimes(jvmtiEnv *jvmti, JNIEnv *jni)
{
	static int64_t next_search_ns;

	if (monotonic_ns() < next_search_ns)
		return;
	jruby_runtimes_search(jvmti, jni, &runtimes);
	next_search_ns = monotonic_ns() + SEARCH_INTERVAL_NS;
}
