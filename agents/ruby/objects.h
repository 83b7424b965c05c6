/* Reads Ruby's objects without calling a method or allocating. */
#pragma once

#include "ruby/object_types.h"
#include "ruby/vm.h"

static inline bool object_is(VALUE object, enum ruby_type type)
{
	return is_heap_object(object) && type_of(object) == type;
}

/* NULL unless it is a string. The text lasts until Ruby next allocates. */
static inline const char *object_text(VALUE object)
{
	return object_is(object, RUBY_T_STRING) ? rb_string_value_ptr(&object) : NULL;
}

/* The class in which Ruby looks for its methods: its singleton class, if it has one. */
static inline VALUE object_method_class(VALUE object)
{
	return ((const struct ruby_basic *)object)->klass;
}
