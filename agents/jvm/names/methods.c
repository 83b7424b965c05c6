#include "jvm/names/methods.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jvm/names/frame_keys.h"
#include "wire/hash.h"

#define PLACES 65536

static struct method *table[PLACES];
static size_t count;

static void destroy(jvmtiEnv *jvmti, struct method *method)
{
	(*jvmti)->Deallocate(jvmti, (unsigned char *)method->lines);
	free(method->name);
	free(method->file);
	free(method);
}

static void set_names(struct method *method, char *class, const char *name, const char *file)
{
	char full_name[512], path[1024];
	const char *slash = strrchr(class, '/');

	class[strcspn(class, ";")] = '\0';
	method->role = jruby_role(class, name, file);
	/* A class normally names its file without the folders, which its package gives. */
	bool is_bare = *file && !strchr(file, '/') && method->role != ROLE_RUBY;
	int package = slash && is_bare ? (int)(slash + 1 - class) : 0;
	snprintf(path, sizeof(path), "%.*s%s", package, class, file);
	for (char *at = class; (at = strchr(at, '/'));)
		*at = '.';
	if (method->role == ROLE_RUBY)
		jruby_method_name(name, full_name, sizeof(full_name));
	else
		snprintf(full_name, sizeof(full_name), "%s.%s", class, name);
	method->name = strdup(full_name);
	method->file = strdup(path);
	method->hash = frame_hash(full_name, path);
}

static struct method *describe(jvmtiEnv *jvmti, jmethodID id)
{
	struct method *method = calloc(1, sizeof(*method));
	char *signature = NULL, *name = NULL, *file = NULL;
	jclass class;

	if (!method)
		return NULL;
	/* The reference to the class comes first, since it keeps the method from being unloaded. */
	if (!(*jvmti)->GetMethodDeclaringClass(jvmti, id, &class) &&
	    !(*jvmti)->GetClassSignature(jvmti, class, &signature, NULL) &&
	    !(*jvmti)->GetMethodName(jvmti, id, &name, NULL, NULL)) {
		(*jvmti)->GetSourceFileName(jvmti, class, &file);
		(*jvmti)->GetLineNumberTable(jvmti, id, &method->line_count, &method->lines);
		set_names(method, signature + 1, name, file ?: "");
	}
	(*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
	(*jvmti)->Deallocate(jvmti, (unsigned char *)name);
	(*jvmti)->Deallocate(jvmti, (unsigned char *)file);
	method->id = id;
	if (method->name && method->file)
		return method;
	destroy(jvmti, method);
	return NULL;
}

const struct method *method_find(jvmtiEnv *jvmti, jmethodID id)
{
	size_t place = hash_word(HASH_SEED, (uintptr_t)id) % PLACES;

	while (table[place] && table[place]->id != id)
		place = (place + 1) % PLACES;
	if (!table[place] && id && (table[place] = describe(jvmti, id)))
		count++;
	return table[place];
}

/* The entries come in no fixed order. What precedes them all belongs to the first. */
uint32_t method_line(const struct method *method, jint bytecode_index)
{
	const jvmtiLineNumberEntry *best = NULL;

	for (jint i = 0; i < method->line_count; i++) {
		const jvmtiLineNumberEntry *entry = &method->lines[i];

		if (entry->start_location <= bytecode_index &&
		    (!best || entry->start_location >= best->start_location))
			best = entry;
	}
	return method->line_count ? (uint32_t)(best ?: method->lines)->line_number : 0;
}

void methods_make_room(jvmtiEnv *jvmti)
{
	if (count > PLACES * 3 / 4)
		methods_forget(jvmti);
}

void methods_forget(jvmtiEnv *jvmti)
{
	for (size_t i = 0; i < PLACES; i++) {
		if (table[i])
			destroy(jvmti, table[i]);
		table[i] = NULL;
	}
	count = 0;
}
