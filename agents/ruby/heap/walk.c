/*
 * Nothing here calls a method. At a method's end Ruby may give way to another thread, which the
 * child does not have.
 */
#include "ruby/heap/walk.h"

#include <string.h>

#include "ruby/heap/child.h"
#include "ruby/heap/heap_api.h"
#include "ruby/heap/records.h"

static bool is_data_of(VALUE object, VALUE klass)
{
	return type_of(object) == RUBY_T_DATA && visible_class_of(object) &&
	       rb_obj_is_kind_of(object, klass);
}

static bool is_fiber(VALUE object)
{
	return type_of(object) == RUBY_T_DATA && rb_obj_is_fiber(object);
}

static void note_thread(VALUE object, void *context)
{
	struct walk *walk = context;

	if (is_heap_object(object) && is_data_of(object, rb_cThread))
		value_list_add(&walk->living_threads, object);
}

struct survey {
	struct walk *walk;
	VALUE ractor;
};

/* The VM marks each living Ractor, and either it or the Ractor marks each living thread. */
static void survey_root(const char *kind, VALUE object, void *context)
{
	struct survey *survey = context;

	if (!is_heap_object(object) || (strcmp(kind, "vm") != 0 && strcmp(kind, "ractor") != 0))
		return;
	note_thread(object, survey->walk);
	if (!is_data_of(object, rb_cRactor))
		return;
	/* Another Ractor ran on during the fork, and may be half way through any change. */
	if (survey->ractor && survey->ractor != object)
		child_end(HEAP_NEWS_RACTORS, 0);
	survey->ractor = object;
}

static void send_reference(VALUE object, void *context)
{
	struct walk *walk = context;

	if (!is_heap_object(object))
		return;

	uint32_t *number = object_table_at(&walk->numbers, object);
	if (!*number) {
		*number = (uint32_t)walk->objects.count;
		value_list_add(&walk->objects, object);
	}
	records_put(*number);
}

static void note_held_by_thread(VALUE object, void *context)
{
	struct walk *walk = context;

	if (!is_heap_object(object) || *object_table_at(&walk->held_by_threads, object))
		return;
	*object_table_at(&walk->held_by_threads, object) = true;
	if (is_fiber(object))
		value_list_add(&walk->stack_owners, object);
}

/*
 * What is on a thread's stacks belongs to that thread. Ruby also gives it as roots: the machine
 * stack of the running thread, and from 4.1 all stacks.
 */
static void send_root(const char *kind, VALUE object, void *context)
{
	struct walk *walk = context;

	if (strcmp(kind, "machine_context") == 0)
		value_list_add(&walk->own_stack, object);
	else if (strcmp(kind, "ractor") != 0 || !*object_table_at(&walk->held_by_threads, object))
		send_reference(object, walk);
}

static void send_roots(struct walk *walk, uint32_t text)
{
	const struct value_list *threads = &walk->living_threads;

	value_list_add(&walk->living_threads, rb_thread_current());
	for (size_t i = 0; i < threads->count; i++)
		value_list_add(&walk->stack_owners, threads->items[i]);
	for (size_t i = 0; i < walk->stack_owners.count; i++)
		rb_objspace_reachable_objects_from(walk->stack_owners.items[i], note_held_by_thread,
						   walk);
	value_list_add(&walk->objects, 0);
	records_put(HEAP_TAG_OBJECT);
	records_put(text);
	records_put(0);
	rb_objspace_reachable_objects_from_root(send_root, walk);
	for (size_t i = 0; i < threads->count; i++)
		send_reference(threads->items[i], walk);
	records_put(0);
}

uint32_t walk_module_text(struct walk *walk, VALUE module)
{
	uint32_t *text = object_table_at(&walk->class_texts, module);

	if (*text)
		return *text - 1;

	VALUE named = module, name = rb_mod_name(module);
	while (!is_heap_object(name) && (named = rb_class_real(rb_class_get_superclass(named))))
		name = rb_mod_name(named);
	*text = 1 + records_text(named == module ? "" : "(anonymous ",
				 named ? rb_string_value_cstr(&name) : "class",
				 named == module ? "" : ")");
	return *text - 1;
}

void walk_heap(struct walk *walk)
{
	struct survey survey = { .walk = walk };
	VALUE own_thread = rb_thread_current();
	uint32_t internal = records_text("", "(internal)", "");

	rb_objspace_reachable_objects_from_root(survey_root, &survey);
	if (survey.ractor)
		rb_objspace_reachable_objects_from(survey.ractor, note_thread, walk);
	/* This also ends a collection that is under way, so no dead object is left half freed. */
	rb_gc_disable();

	send_roots(walk, internal);
	for (size_t number = 1; number < walk->objects.count; number++) {
		VALUE object = walk->objects.items[number];
		VALUE klass = rb_class_real(visible_class_of(object));
		uint32_t text = klass ? walk_module_text(walk, klass) : internal;

		records_put(HEAP_TAG_OBJECT);
		records_put(text);
		records_put(rb_obj_memsize_of(object));
		rb_objspace_reachable_objects_from(object, send_reference, walk);
		for (size_t i = 0; object == own_thread && i < walk->own_stack.count; i++)
			send_reference(walk->own_stack.items[i], walk);
		records_put(0);
		if (is_data_of(object, rb_cThread) || is_fiber(object)) {
			records_put(HEAP_TAG_STACK);
			records_put(number);
		}
	}
}
