/* Reads Ruby's objects without calling a method or allocating. */
#pragma once

#include "ruby/vm.h"

enum object_type { OBJECT_CLASS = 2, OBJECT_MODULE = 3, OBJECT_STRING = 5, OBJECT_HASH = 8 };

static inline bool object_is(VALUE object, enum object_type type)
{
	return object && object != vm_nil && !(object % sizeof(VALUE)) &&
	       (*(const VALUE *)object & 0x1f) == type;
}

/* NULL unless it is a string. The text lasts until Ruby next allocates. */
static inline const char *object_text(VALUE object)
{
	return object_is(object, OBJECT_STRING) ? rb_string_value_ptr(&object) : NULL;
}

/* The class in which Ruby looks for its methods: its singleton class, if it has one. */
static inline VALUE object_method_class(VALUE object)
{
	return ((const VALUE *)object)[1];
}
