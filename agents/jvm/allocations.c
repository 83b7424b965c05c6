/*
 * The JVM picks objects at random distances in bytes, and calls us on the thread that allocated.
 * That is ordinary native code, which may use JNI. It leaves the stack for the agent's thread to
 * name, as a signal handler does, and follows the object by a weak reference.
 *
 * Rules: a place in `followed` is taken by a compare-and-swap, and freed by the agent's thread
 * alone.
 */
#include "jvm/allocations.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "jvm/walk/pauses.h"
#include "jvm/walk/walker.h"
#include "wire/hash.h"

/* Mean bytes between samples. This is the JVM's default. */
#define USUAL_DISTANCE (512 << 10)
/*
 * Before JDK 25 the JVM passes over many of the objects that do not fit into a thread's buffer
 * (JDK-8356372). It is right about those well above the distance in size, and small ones fit.
 */
#define OLD_JVM_DISTANCE (32 << 10)
#define FIRST_EVEN_JDK 25
/* After the first samples, we keep only so many of the JVM's as to hold this rate. */
#define FIRST_SAMPLES 8192
#define SAMPLES_A_SECOND 250
#define LIST_AFTER_PAUSE_NS (200 * NS_PER_MS)
/* A concurrent collection clears references some time after its last pause. */
#define LIST_ANYWAY_NS NS_PER_S
#define STOP_PATIENCE_MS 200

static const jvmtiCapabilities sampling = { .can_generate_sampled_object_alloc_events = 1 };

static struct {
	_Atomic bool on, lacked_room;
	bool started, noted_lack;
	_Atomic unsigned in_callback;
	jint jvm_distance;
	_Atomic int64_t distance, samples, bytes;
	_Atomic uint64_t draws;
	int64_t adjusted_ns, listed_ns;
	unsigned pauses_at_list;
	_Atomic uint32_t first_free; /* A hint. */
	_Atomic jweak followed[WIRE_MOST_BLOCKS];
	_Atomic uint32_t ids[WIRE_MOST_BLOCKS];
	uint32_t survivors[WIRE_MOST_BLOCKS];
} allocations;

/* 1 - exp(-x), the chance of a sample in x mean distances. An agent does not link libm. */
static double chance_within(double x)
{
	int halvings = 0;

	while (x > 1.0 / 1024) {
		x /= 2;
		halvings++;
	}

	double chance = x - x * x / 2;
	while (halvings--)
		chance *= 2 - chance;
	return chance;
}

/* "[Ljava/lang/String;" becomes "java.lang.String[]". A hidden class loses its address. */
static void name_class(const char *signature, char *name, size_t size)
{
	static const char codes[] = "ZBCSIJFD";
	static const char *const primitives[] = { "boolean", "byte", "char",  "short",
						  "int",     "long", "float", "double" };
	size_t dimensions = strspn(signature, "[");
	const char *element = signature + dimensions, *code = strchr(codes, *element);

	if (code && *code)
		snprintf(name, size, "%s", primitives[code - codes]);
	else
		snprintf(name, size, "%.*s", (int)strcspn(element + 1, ".;"), element + 1);
	for (char *at = name; (at = strchr(at, '/'));)
		*at = '.';
	for (size_t length = strlen(name); dimensions-- && length + 2 < size; length += 2)
		memcpy(name + length, "[]", sizeof("[]"));
}

/* Returns the object's id, or 0 if there is no room. */
static uint32_t follow(JNIEnv *jni, jobject object)
{
	jweak reference = allocations.first_free < WIRE_MOST_BLOCKS
				  ? (*jni)->NewWeakGlobalRef(jni, object)
				  : NULL;

	for (uint32_t place = allocations.first_free; reference && place < WIRE_MOST_BLOCKS;
	     place++) {
		jweak none = NULL;

		allocations.first_free = place + 1;
		if (allocations.followed[place] ||
		    !atomic_compare_exchange_strong(&allocations.followed[place], &none, reference))
			continue;

		uint32_t id = wire_next_block_id(allocations.ids[place], place);
		allocations.ids[place] = id;
		return id;
	}
	if (reference)
		(*jni)->DeleteWeakGlobalRef(jni, reference);
	allocations.lacked_room = true;
	return 0;
}

/* From 0 up to 1. */
static double draw(void)
{
	return (double)(uint32_t)hash_word(hash_word(HASH_SEED, ++allocations.draws), 0) / 0x1p32;
}

/* Returns false for a sample to skip, so that those we keep are at our own mean distance. */
static bool weigh(jlong size, struct wire_allocation *what)
{
	double chance = chance_within((double)size / (double)allocations.distance);

	if (draw() * chance_within((double)size / allocations.jvm_distance) > chance)
		return false;
	/* Rounded up or down by chance, so that the sum is right for large objects too. */
	what->objects = (int64_t)(1 / chance + draw());
	what->bytes = (int64_t)((double)size / chance);
	allocations.samples++;
	allocations.bytes += what->bytes;
	return true;
}

void JNICALL allocations_on_sample(jvmtiEnv *jvmti, JNIEnv *jni, jthread, jobject object,
				   jclass class, jlong size)
{
	struct wire_allocation what = { 0 };
	char *signature = NULL;

	allocations.in_callback++;
	if (allocations.on && size > 0 && weigh(size, &what)) {
		if (!(*jvmti)->GetClassSignature(jvmti, class, &signature, NULL))
			name_class(signature, what.label, sizeof(what.label));
		(*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
		what.blocks[0] = (struct wire_block){ follow(jni, object),
						      (uint32_t)((what.bytes + 512) >> 10) };
		walker_on_allocation(jvmti, jni, &what);
	}
	allocations.in_callback--;
}

static jint choose_jvm_distance(jvmtiEnv *jvmti)
{
	jint version = 0;

	(*jvmti)->GetVersionNumber(jvmti, &version);
	return (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR < FIRST_EVEN_JDK
		       ? OLD_JVM_DISTANCE
		       : USUAL_DISTANCE;
}

void allocations_start(jvmtiEnv *jvmti)
{
	if ((*jvmti)->AddCapabilities(jvmti, &sampling)) {
		profile_send_note(
			NOTE_WARNING, "allocations_not_sampled",
			"Allocations were not sampled: the JVM refused. That takes JDK 11 "
			"or later, and no other agent or pausewatch that samples them.");
		return;
	}
	allocations.draws = (uint64_t)monotonic_ns();
	allocations.samples = allocations.bytes = 0;
	allocations.lacked_room = allocations.noted_lack = false;
	allocations.adjusted_ns = allocations.listed_ns = monotonic_ns();
	allocations.distance = USUAL_DISTANCE;
	allocations.jvm_distance = choose_jvm_distance(jvmti);
	(*jvmti)->SetHeapSamplingInterval(jvmti, allocations.jvm_distance);
	if (allocations.jvm_distance == OLD_JVM_DISTANCE)
		profile_send_note(NOTE_INFO, "uneven_allocation_samples",
				  "Before JDK 25 the JVM samples too few arrays of about 1 to 100 "
				  "kB, so their bytes may be too low.");
	allocations.on = allocations.started = true;
	(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC,
					   NULL);
}

/* Drops the references to dead objects. Only the recorder knows which collections were major. */
static void list_survivors(JNIEnv *jni)
{
	size_t count = 0;

	allocations.listed_ns = monotonic_ns();
	allocations.pauses_at_list = pauses_count();
	for (size_t place = 0; place < WIRE_MOST_BLOCKS; place++) {
		jweak reference = allocations.followed[place];

		if (reference && (*jni)->IsSameObject(jni, reference, NULL)) {
			(*jni)->DeleteWeakGlobalRef(jni, reference);
			allocations.followed[place] = NULL;
		} else if (reference) {
			allocations.survivors[count++] = allocations.ids[place];
		}
	}
	allocations.first_free = 0;
	profile_send_survivors(allocations.survivors, count, allocations.listed_ns, false);
	if (allocations.lacked_room && !allocations.noted_lack) {
		allocations.noted_lack = true;
		profile_send_note(NOTE_WARNING, "retained_incomplete",
				  "Too many sampled objects were live to follow them all, so "
				  "retained bytes are too low.");
	}
}

void allocations_refresh(JNIEnv *jni)
{
	int64_t now_ns = monotonic_ns(),
		elapsed_ms = (now_ns - allocations.adjusted_ns) / NS_PER_MS;

	if (!allocations.on)
		return;
	if (now_ns - allocations.listed_ns >
	    (pauses_count() != allocations.pauses_at_list ? LIST_AFTER_PAUSE_NS : LIST_ANYWAY_NS))
		list_survivors(jni);
	if (elapsed_ms < 1000)
		return;

	int64_t bytes_a_second = atomic_exchange(&allocations.bytes, 0) / elapsed_ms * 1000;
	allocations.adjusted_ns = now_ns;
	if (allocations.samples > FIRST_SAMPLES)
		allocations.distance =
			measure_max(USUAL_DISTANCE, bytes_a_second / SAMPLES_A_SECOND);
}

void allocations_stop(jvmtiEnv *jvmti)
{
	if (!atomic_exchange(&allocations.on, false))
		return;
	(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC,
					   NULL);
	for (int ms = 0; allocations.in_callback && ms < STOP_PATIENCE_MS; ms++)
		usleep(1000);
	(*jvmti)->SetHeapSamplingInterval(jvmti, USUAL_DISTANCE);
	(*jvmti)->RelinquishCapabilities(jvmti, &sampling);
}

void allocations_finish(JNIEnv *jni)
{
	if (!allocations.started)
		return;
	allocations.started = false;
	list_survivors(jni);
	for (size_t place = 0; place < WIRE_MOST_BLOCKS; place++)
		if (allocations.followed[place])
			(*jni)->DeleteWeakGlobalRef(
				jni, atomic_exchange(&allocations.followed[place], NULL));
}
