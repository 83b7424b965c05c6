/* What the child uses of CRuby beyond ruby_api.h. Ruby's own objspace extension uses the same. */
#pragma once

#include "ruby/object_types.h"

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
