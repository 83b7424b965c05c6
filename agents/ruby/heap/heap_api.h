/* What the child uses of CRuby beyond ruby_api.h. Ruby's own objspace extension uses the same. */
#pragma once

#include "ruby/ruby_api.h"

enum ruby_type {
	RUBY_T_OBJECT = 0x01,
	RUBY_T_CLASS = 0x02,
	RUBY_T_MODULE = 0x03,
	RUBY_T_STRING = 0x05,
	RUBY_T_ARRAY = 0x07,
	RUBY_T_HASH = 0x08,
	RUBY_T_STRUCT = 0x09,
	RUBY_T_DATA = 0x0c,
	RUBY_T_IMEMO = 0x1a,
	RUBY_T_NODE = 0x1b,
	RUBY_T_ICLASS = 0x1c,
	RUBY_T_MASK = 0x1f,
};

/* Every object starts so. */
struct ruby_basic {
	VALUE flags, klass;
};

/* nil is 8 before Ruby 3.2. */
static inline bool is_heap_object(VALUE value)
{
	return !(value & 7) && value > 8;
}

static inline enum ruby_type type_of(VALUE object)
{
	return ((const struct ruby_basic *)object)->flags & RUBY_T_MASK;
}

/* 0 for an object that Ruby code cannot see. */
static inline VALUE visible_class_of(VALUE object)
{
	enum ruby_type type = type_of(object);

	if (type == RUBY_T_IMEMO || type == RUBY_T_NODE || type == RUBY_T_ICLASS)
		return 0;
	return ((const struct ruby_basic *)object)->klass;
}

static inline bool is_module(VALUE object)
{
	return (type_of(object) == RUBY_T_CLASS || type_of(object) == RUBY_T_MODULE) &&
	       visible_class_of(object);
}

extern VALUE rb_cProc, rb_cThread;

void rb_objspace_reachable_objects_from_root(void (*found)(const char *kind, VALUE, void *),
					     void *data);
void rb_objspace_reachable_objects_from(VALUE object, void (*found)(VALUE, void *), void *data);
size_t rb_obj_memsize_of(VALUE object);
VALUE rb_gc_disable(void);

VALUE rb_obj_is_fiber(VALUE object);
VALUE rb_thread_main(void);
void rb_thread_atfork(void);

VALUE rb_class_get_superclass(VALUE klass);
VALUE rb_mod_constants(int count, const VALUE *arguments, VALUE module);
void rb_ivar_foreach(VALUE object, int (*found)(ID, VALUE, uintptr_t), uintptr_t data);
VALUE rb_struct_members(VALUE structure);
VALUE rb_struct_getmember(VALUE structure, ID name);
VALUE rb_f_global_variables(void);
VALUE rb_gv_get(const char *name);

VALUE rb_sym_all_symbols(void);
ID rb_sym2id(VALUE symbol);
VALUE rb_id2str(ID id);
int rb_is_const_id(ID id);
VALUE rb_ary_entry(VALUE array, long index);
char *rb_string_value_cstr(volatile VALUE *text);
