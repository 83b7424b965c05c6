/*
 * A breadth-first search that follows only named references, so each object gets one name, on a
 * shortest path. It does not enter arrays and hashes: an index says little, and a key is the
 * program's data. Constants and globals come first, then threads, then local variables.
 */
#include "ruby/heap/names.h"

#include <ctype.h>
#include <string.h>

#include "ruby/heap/heap_api.h"
#include "ruby/heap/records.h"

#define ROOTS ((VALUE)0)
/* Private constants are found by trying every name. This bounds the time for that. */
#define MOST_GUESSES 20000000

struct form {
	const char *before, *after;
};

static const struct form plain = { "", "" }, constant = { "::", "" }, member = { ".", "" },
			 fiber_local = { "[:", "]" }, local = { " (local ", ")" },
			 thread_variable = { ".thread_variable_get(:", ")" };

static struct {
	struct walk *walk;
	struct object_table depths; /* 0 for an object without a name. */
	struct value_list named, constant_names;
	size_t searched, guesses;
	VALUE main_thread, nil;
} search;

static uint32_t number_of(VALUE object)
{
	return object == ROOTS ? 0 : *object_table_at(&search.walk->numbers, object);
}

static uint32_t *depth_of(VALUE object)
{
	return object_table_at(&search.depths, object);
}

static bool needs_name(VALUE object)
{
	return is_heap_object(object) && number_of(object) && !*depth_of(object);
}

static void send_name(VALUE from, VALUE to, uint32_t text)
{
	*depth_of(to) = *depth_of(from) + 1;
	value_list_add(&search.named, to);
	records_put(HEAP_TAG_NAME);
	records_put(number_of(from));
	records_put(number_of(to));
	records_put(text);
}

static void name_by_text(VALUE from, VALUE to, struct form form, const char *text)
{
	if (needs_name(to))
		send_name(from, to, records_text(form.before, text, form.after));
}

/* Ruby's internal variables have no text. */
static const char *text_of(ID id)
{
	VALUE text = rb_id2str(id);

	return is_heap_object(text) ? rb_string_value_cstr(&text) : "";
}

static void name(VALUE from, VALUE to, struct form form, ID id)
{
	if (needs_name(to))
		name_by_text(from, to, form, text_of(id));
}

/* 0 past the end of an array of symbols. */
static ID id_at(VALUE symbols, long index)
{
	VALUE symbol = rb_ary_entry(symbols, index);

	return symbol == search.nil ? 0 : rb_sym2id(symbol);
}

static VALUE call(VALUE receiver, const char *method, ID argument)
{
	VALUE symbol = argument ? rb_id2sym(argument) : 0;

	return rb_funcallv_kw(receiver, rb_intern(method), argument != 0, &symbol, 0);
}

/* If it raises, the object's remaining references stay without a name. */
static void try(VALUE (*function)(VALUE), VALUE object)
{
	int state;

	rb_protect(function, object, &state);
}

static int name_variable(ID id, VALUE value, uintptr_t object)
{
	if (needs_name(value) && *text_of(id) == '@')
		name(object, value, member, id);
	return 0;
}

static void name_constant(VALUE module, ID id)
{
	if (is_heap_object(rb_autoload_p(module, id)) || !rb_const_defined_at(module, id))
		return;
	if (module == rb_cObject)
		name(ROOTS, rb_const_get_at(module, id), plain, id);
	else
		name(module, rb_const_get_at(module, id), constant, id);
}

static void find_nameless_container(VALUE object, void *found)
{
	if (needs_name(object) && visible_class_of(object) && type_of(object) != RUBY_T_STRING &&
	    !is_module(object))
		*(bool *)found = true;
}

static void name_constants(VALUE module)
{
	const VALUE inherit = false;
	VALUE symbols = rb_mod_constants(1, &inherit, module);
	bool has_more = false;
	ID id;

	for (long i = 0; (id = id_at(symbols, i)); i++)
		name_constant(module, id);
	/* Ruby has no list of a module's private constants. */
	rb_objspace_reachable_objects_from(module, find_nameless_container, &has_more);
	if (!has_more || search.guesses > MOST_GUESSES)
		return;
	search.guesses += search.constant_names.count;
	for (size_t i = 0; i < search.constant_names.count; i++)
		if (rb_const_defined_at(module, search.constant_names.items[i]))
			name_constant(module, search.constant_names.items[i]);
}

static void name_members(VALUE structure)
{
	VALUE symbols = rb_struct_members(structure);
	ID id;

	for (long i = 0; (id = id_at(symbols, i)); i++)
		name(structure, rb_struct_getmember(structure, id), member, id);
}

static void name_thread_locals(VALUE thread)
{
	VALUE symbols = call(thread, "keys", 0);
	ID id;

	for (long i = 0; (id = id_at(symbols, i)); i++)
		name(thread, rb_thread_local_aref(thread, id), fiber_local, id);
	symbols = call(thread, "thread_variables", 0);
	for (long i = 0; (id = id_at(symbols, i)); i++)
		name(thread, call(thread, "thread_variable_get", id), thread_variable, id);
}

static VALUE name_references(VALUE object)
{
	rb_ivar_foreach(object, name_variable, object);
	if (is_module(object))
		name_constants(object);
	else if (type_of(object) == RUBY_T_STRUCT)
		name_members(object);
	else if (rb_obj_is_kind_of(object, rb_cThread))
		name_thread_locals(object);
	return 0;
}

static void search_on(void)
{
	while (search.searched < search.named.count) {
		VALUE object = search.named.items[search.searched++];

		if (*depth_of(object) < HEAP_DEEPEST_PATH && visible_class_of(object))
			try(name_references, object);
	}
}

static void name_locals(VALUE owner, VALUE binding)
{
	VALUE symbols = call(binding, "local_variables", 0);
	ID id;

	for (long i = 0; (id = id_at(symbols, i)); i++)
		name(owner, call(binding, "local_variable_get", id), local, id);
}

static VALUE name_captured_locals(VALUE proc)
{
	name_locals(proc, call(proc, "binding", 0));
	return 0;
}

static VALUE name_main(VALUE)
{
	VALUE binding = rb_const_get_at(rb_cObject, rb_intern("TOPLEVEL_BINDING"));
	VALUE self = call(binding, "receiver", 0);

	name_by_text(ROOTS, self, plain, "main");
	search_on();
	name_locals(self, binding);
	return 0;
}

/* Reading $FILENAME would open a file. Those that are punctuation have names in words too. */
static VALUE name_global(VALUE id)
{
	const char *text = text_of(id);

	if ((isalpha((unsigned char)text[1]) || (text[1] == '_' && text[2])) &&
	    strcmp(text, "$FILENAME") != 0)
		name(ROOTS, rb_gv_get(text), plain, id);
	return 0;
}

static VALUE name_modules_and_globals(VALUE)
{
	struct walk *walk = search.walk;
	VALUE symbols = rb_sym_all_symbols();
	ID id;

	for (long i = 0; (id = id_at(symbols, i)); i++)
		if (rb_is_const_id(id))
			value_list_add(&search.constant_names, id);
	for (size_t i = 1; i < walk->objects.count; i++) {
		VALUE object = walk->objects.items[i];

		if (is_module(object) && is_heap_object(rb_mod_name(object)))
			send_name(ROOTS, object, walk_module_text(walk, object));
	}
	name_by_text(ROOTS, search.main_thread, plain, "Thread.main");
	symbols = rb_f_global_variables();
	for (long i = 0; (id = id_at(symbols, i)); i++)
		try(name_global, id);
	return 0;
}

void names_send(struct walk *walk)
{
	search.walk = walk;
	search.nil = rb_ary_pop(rb_ary_new());
	search.main_thread = rb_thread_main();
	/* Now Ruby knows that this thread is alone, and methods are safe to call. */
	rb_thread_atfork();

	try(name_modules_and_globals, 0);
	search_on();
	for (size_t i = 0; i < walk->living_threads.count; i++)
		name_by_text(ROOTS, walk->living_threads.items[i], plain, "Thread.list[*]");
	try(name_main, 0);
	search_on();
	for (size_t i = 0; i < search.named.count; i++) {
		VALUE object = search.named.items[i];

		if (*depth_of(object) < HEAP_DEEPEST_PATH && visible_class_of(object) &&
		    rb_obj_is_kind_of(object, rb_cProc))
			try(name_captured_locals, object);
		search_on();
	}
}
