/*
 * A handler claims the first free slot, so only as much memory is touched as is ever in use. A slot
 * goes from free to filling to full in the handler, and back to free in walker_drain.
 */
#include "jvm/walk/walker.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "jvm/rounds.h"
#include "jvm/walk/call_trace.h"
#include "jvm/walk/pauses.h"
#include "jvm/walk/processor.h"
#include "jvm/walk/threads.h"

#define SLOTS 1024
#define LONGEST_METHOD 65535

enum slot_state { SLOT_FREE, SLOT_FILLING, SLOT_FULL };

static struct walk *walks;
static _Atomic uint8_t states[SLOTS];
static _Atomic bool may_retry;

bool walker_init(bool retry)
{
	may_retry = retry;
	if (!walks) {
		void *memory = mmap(NULL, SLOTS * sizeof(*walks), PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

		walks = memory == MAP_FAILED ? NULL : memory;
	}
	return call_trace_init() && walks;
}

static enum sample_type type_by_thread_name(void)
{
	/* From JDK 26 a long name loses its middle, as in "C2 Comp..hread0". */
	static const struct {
		const char *prefix;
		enum sample_type type;
	} known[] = {
		{ "GC Thread", SAMPLE_GC },    { "G1 ", SAMPLE_GC },
		{ "Shenand", SAMPLE_GC },      { "ShenWorker", SAMPLE_GC },
		{ "ShenControl", SAMPLE_GC },  { "ShenRegulator", SAMPLE_GC },
		{ "ShenUncommit", SAMPLE_GC }, { "ZWorker", SAMPLE_GC },
		{ "ZDriver", SAMPLE_GC },      { "ZDirector", SAMPLE_GC },
		{ "XWorker", SAMPLE_GC },      { "XDriver", SAMPLE_GC },
		{ "XDirector", SAMPLE_GC },    { "C1 Comp", SAMPLE_JIT },
		{ "C2 Comp", SAMPLE_JIT },     { "JVMCI", SAMPLE_JIT },
	};
	char name[16] = "";

	prctl(PR_GET_NAME, name);
	for (size_t i = 0; i < sizeof(known) / sizeof(*known); i++)
		if (!strncmp(name, known[i].prefix, strlen(known[i].prefix)))
			return known[i].type;
	return pauses_in_progress() && !strcmp(name, "VM Thread") ? SAMPLE_GC : SAMPLE_NATIVE;
}

static void advance_in_interpreter(struct java_frame *top, const ucontext_t *context)
{
	uintptr_t index = (uintptr_t)top->bytecode_index +
			  (uintptr_t)processor_bytecodes_since_saved(context);

	if (top->bytecode_index >= 0 && index <= LONGEST_METHOD)
		top->bytecode_index = (jint)index;
}

static enum sample_type fill(struct walk *walk, ucontext_t *context)
{
	struct call_trace trace = { walk->env, 0, walk->frames };
	ucontext_t store;
	enum barrier barrier = processor_find_barrier(context, &store);

	if (may_retry && barrier == BARRIER_STORE_FOUND)
		context = &store;
	walk->in_barrier = barrier != BARRIER_NONE && context != &store;
	walk->depth = walk->interpreted_count = 0;
	walk->pc = processor_pc(context);
	call_trace_take(&trace, context);
	if (trace.depth > 0)
		advance_in_interpreter(walk->frames, context);
	if (trace.depth < 0 && may_retry)
		call_trace_recover(&trace, context, &walk->pc);
	if (trace.depth <= 0)
		return trace.depth ? SAMPLE_FAILED : SAMPLE_NATIVE;
	walk->depth = (size_t)trace.depth;
	walk->interpreted_count = interpreter_read(walk->env, walk->interpreted);
	return SAMPLE_CODE;
}

/* NULL if every slot is in use. */
static struct walk *claim(JNIEnv *env, bool is_allocation)
{
	for (size_t i = 0; i < SLOTS; i++) {
		uint8_t expected = SLOT_FREE;

		if (states[i] ||
		    !atomic_compare_exchange_strong(&states[i], &expected, SLOT_FILLING))
			continue;
		walks[i].env = env;
		walks[i].is_allocation = is_allocation;
		return &walks[i];
	}
	return NULL;
}

static void publish(const struct walk *walk)
{
	states[walk - walks] = SLOT_FULL;
	rounds_on_walk();
}

void walker_on_sample(void *ucontext, struct sample_weight weight)
{
	JNIEnv *env = threads_current_env();
	struct walk *walk = env ? claim(env, false) : NULL;

	if (!walk) {
		profile_send_bare_sample(env ? SAMPLE_FAILED : type_by_thread_name(), weight);
		return;
	}
	walk->head = profile_sample_head(fill(walk, ucontext), monotonic_ns(), weight);
	publish(walk);
}

/* JVMTI's frames are as large as ours, so they are converted in place. */
static enum sample_type fill_by_jvmti(struct walk *walk, jvmtiEnv *jvmti)
{
	jvmtiFrameInfo frame;
	jint depth = 0;

	_Static_assert(sizeof(frame) == sizeof(*walk->frames), "layout");
	walk->depth = walk->interpreted_count = 0;
	if ((*jvmti)->GetStackTrace(jvmti, NULL, 0, WIRE_MOST_DEPTH, (void *)walk->frames, &depth))
		return SAMPLE_FAILED;
	for (; walk->depth < (size_t)depth; walk->depth++) {
		memcpy(&frame, &walk->frames[walk->depth], sizeof(frame));
		walk->frames[walk->depth] =
			(struct java_frame){ (jint)frame.location, frame.method };
	}
	walk->interpreted_count = interpreter_read(walk->env, walk->interpreted);
	return depth ? SAMPLE_CODE : SAMPLE_NATIVE;
}

void walker_on_allocation(jvmtiEnv *jvmti, JNIEnv *jni, const struct wire_allocation *what)
{
	struct walk *walk = claim(jni, true);

	if (!walk) {
		profile_send_bare_allocation(SAMPLE_FAILED, what);
		return;
	}
	walk->allocation = *what;
	walk->head = profile_sample_head(fill_by_jvmti(walk, jvmti), monotonic_ns(), NO_WEIGHT);
	publish(walk);
}

void walker_drain(void (*take)(struct walk *walk, void *context), void *context)
{
	for (size_t i = 0; i < SLOTS; i++) {
		if (states[i] == SLOT_FULL) {
			take(&walks[i], context);
			states[i] = SLOT_FREE;
		}
	}
}
