#include "jvm/names/stacks.h"

#include <stdio.h>

#include "jvm/names/frame_keys.h"
#include "jvm/names/methods.h"
#include "jvm/walk/catch_all.h"
#include "jvm/walk/walker.h"

#define LOCAL_REFERENCES 4096
#define UNCERTAINTY_WINDOW 200
#define MOST_UNCERTAIN_PERCENT 4

struct translation {
	jvmtiEnv *jvmti;
	JNIEnv *jni;
	const struct walk *walk;
	const struct method *methods[WIRE_MOST_DEPTH];
	struct profile_allocation record;
	size_t depth;
	bool failed;
};

static bool noted_compiled_ruby;
/* The walks whose line is uncertain, for one reason each. */
static struct uncertainty {
	unsigned walks, uncertain;
	bool noted;
} barriers, catch_alls;

static void add(struct translation *to, enum frame_type type, const char *name, const char *file,
		uint64_t hash, uint32_t line)
{
	struct wire_call *call = &to->record.sample.calls[to->depth++];

	call->line = line;
	to->failed |= !frame_key(type, name, file, hash, &call->key);
}

static void add_named(struct translation *to, enum frame_type type, const char *name,
		      const char *file, int line)
{
	add(to, type, name, file, frame_hash(name, file), line > 0 ? (uint32_t)line : 0);
}

static void add_method(struct translation *to, size_t index, enum frame_type type)
{
	const struct method *method = to->methods[index];
	uint32_t line = method_line(method, to->walk->frames[index].bytecode_index);

	if (!line && method->role != ROLE_RUBY && method->role != ROLE_JAVA)
		type = FRAME_RUNTIME;
	add(to, type, method->name, method->file, method->hash, type == FRAME_SOURCE ? line : 0);
}

/* JRuby's backtrace has one entry for each frame of this kind. `call` is NULL if it is unknown. */
static void add_interpreted(struct translation *to, const struct interpreted_call *call, bool block)
{
	char name[sizeof(call->method) + sizeof("block in <main>")];

	if (!call) {
		add_named(to, FRAME_SOURCE, "(interpreted)", "", 0);
		return;
	}
	snprintf(name, sizeof(name), "%s%s", block ? "block in " : "",
		 *call->method ? call->method : "<main>");
	add_named(to, FRAME_SOURCE, name, call->file, call->line);
}

static bool is_interpreted(enum method_role role)
{
	return role == ROLE_INTERPRETED_BODY || role == ROLE_INTERPRETED_BLOCK;
}

static void add_ruby_stack(struct translation *to)
{
	const struct walk *walk = to->walk;
	size_t next_call = 0, known_calls = walk->interpreted_count;
	bool has_line = false, inside_body = false;

	for (size_t i = 0; i < walk->depth; i++) {
		enum method_role role = to->methods[i] ? to->methods[i]->role : ROLE_GLUE;

		inside_body |= role == ROLE_INTERPRETER;
		if (role == ROLE_RUBY || role == ROLE_JAVA) {
			add_method(to, i, FRAME_SOURCE);
			has_line = true;
		} else if (is_interpreted(role)) {
			/* While a call begins or returns, JRuby may not have an entry for it. */
			if (!inside_body)
				known_calls = 0;
			bool known = next_call < known_calls;
			if (!known && !has_line)
				to->record.sample.head.type = SAMPLE_INTERPRETED;
			add_interpreted(to, known ? &walk->interpreted[next_call++] : NULL,
					role == ROLE_INTERPRETED_BLOCK);
			has_line = true;
		} else if (i == 0 && role != ROLE_GLUE) {
			add_method(to, i, FRAME_RUNTIME);
		}
	}
}

static void add_stack(struct translation *to)
{
	bool ruby = false, interpreted = false;

	for (size_t i = 0; i < to->walk->depth; i++) {
		const struct method *method = method_find(to->jvmti, to->walk->frames[i].method);

		to->methods[i] = method;
		/* Leaving it out would blame its caller. */
		to->failed |= !method && i == 0;
		interpreted |= method && is_interpreted(method->role);
		ruby |= method && method->role == ROLE_RUBY;
		if (method && method->role == ROLE_RUBY_COMPILER) {
			to->record.sample.head.type = SAMPLE_JIT;
			return;
		}
	}
	if (ruby && !noted_compiled_ruby && !to->walk->is_allocation)
		profile_send_note(
			NOTE_INFO, "neighbouring_line",
			"In optimised Ruby, a little time may show on a neighbouring line.");
	noted_compiled_ruby |= ruby && !to->walk->is_allocation;
	if (ruby || interpreted)
		add_ruby_stack(to);
	for (size_t i = 0; !ruby && !interpreted && i < to->walk->depth; i++)
		if (to->methods[i])
			add_method(to, i, FRAME_SOURCE);
	if (interpreted && !to->walk->interpreted_count)
		interpreter_find_runtimes(to->jvmti, to->jni);
}

/* It counts in short windows, so that it also sees a brief phase of the program. */
static void count_uncertain(struct uncertainty *uncertainty, bool uncertain, const char *code,
			    const char *note)
{
	if (uncertainty->noted)
		return;
	uncertainty->uncertain += uncertain;
	uncertainty->noted =
		100 * uncertainty->uncertain > MOST_UNCERTAIN_PERCENT * UNCERTAINTY_WINDOW;
	if (uncertainty->noted)
		profile_send_note(NOTE_WARNING, code, note);
	else if (++uncertainty->walks == UNCERTAINTY_WINDOW)
		*uncertainty = (struct uncertainty){ 0 };
}

/* Only a walk that began at an arbitrary instruction can be on the wrong line. */
static void check_line(struct walk *walk)
{
	count_uncertain(
		&catch_alls, catch_all_correct(walk), "catch_all_line",
		"In a hot method, C2 gave one line to much of the code, so that line may show "
		"other lines' time. -XX:TieredStopAtLevel=1 avoids this.");
	count_uncertain(&barriers, walk->in_barrier, "barrier_line",
			"Time in G1's write barriers may show on the wrong line of its method. "
			"-XX:+UseParallelGC avoids this.");
}

static void send_walk(struct walk *walk, void *translation)
{
	struct translation *to = translation;

	if (!walk->is_allocation)
		check_line(walk);
	to->walk = walk;
	to->record.sample.head = walk->head;
	to->depth = 0;
	frame_keys_make_room();
	methods_make_room(to->jvmti);
	to->failed = (*to->jni)->PushLocalFrame(to->jni, LOCAL_REFERENCES) != JNI_OK;
	if (!to->failed) {
		add_stack(to);
		(*to->jni)->PopLocalFrame(to->jni, NULL);
	}
	if (to->failed)
		to->record.sample.head.type = SAMPLE_FAILED;
	to->record.what = walk->allocation;
	if (walk->is_allocation)
		profile_send_allocation(&to->record, to->failed ? 0 : to->depth);
	else
		profile_send_sample(&to->record.sample, to->failed ? 0 : to->depth);
}

void stacks_send_waiting(jvmtiEnv *jvmti, JNIEnv *jni)
{
	struct translation translation = { .jvmti = jvmti, .jni = jni };

	walker_drain(send_walk, &translation);
}

void stacks_forget(jvmtiEnv *jvmti)
{
	catch_all_forget();
	methods_forget(jvmti);
	frame_keys_forget();
	noted_compiled_ruby = false;
	barriers = catch_alls = (struct uncertainty){ 0 };
}
