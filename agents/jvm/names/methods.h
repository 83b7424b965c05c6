/* The names and lines of methods, kept so that they outlast their classes. */
#pragma once

#include <jvmti.h>
#include <stdint.h>

#include "jvm/jruby/jruby_names.h"

struct method {
	jmethodID id;
	enum method_role role;
	char *name, *file; /* The file is empty if there is none. */
	uint64_t hash; /* Their frame_hash. */
	jvmtiLineNumberEntry *lines;
	jint line_count;
};

/* NULL if its class is gone. It makes local references. */
const struct method *method_find(jvmtiEnv *jvmti, jmethodID id);
/* 0 if it has no lines. */
uint32_t method_line(const struct method *method, jint bytecode_index);

/* Both free what method_find gave. Call the first before each sample. */
void methods_make_room(jvmtiEnv *jvmti);
void methods_forget(jvmtiEnv *jvmti);
