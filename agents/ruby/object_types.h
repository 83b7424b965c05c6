/* The start of every Ruby object, which is the same in all the versions that we support. */
#pragma once

#include "ruby/ruby_api.h"

enum ruby_type {
	RUBY_T_CLASS = 0x02,
	RUBY_T_MODULE = 0x03,
	RUBY_T_STRING = 0x05,
	RUBY_T_HASH = 0x08,
	RUBY_T_STRUCT = 0x09,
	RUBY_T_DATA = 0x0c,
	/* From here on the types are internal, such as a call cache, and `klass` is no class. */
	RUBY_T_IMEMO = 0x1a,
	RUBY_T_NODE = 0x1b,
	RUBY_T_ICLASS = 0x1c,
	RUBY_T_MASK = 0x1f,
};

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
