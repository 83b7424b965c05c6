/*
 * A development build of Ruby loads only extensions that name its own ABI version. The agent uses
 * nothing that this number guards, so it answers with whatever the running Ruby has.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "ruby/ruby_api.h"

typedef unsigned long long abi_version_function(void);
__attribute__((visibility("default"))) abi_version_function ruby_abi_version;

static VALUE configured_version(VALUE)
{
	rb_require("rbconfig");
	VALUE config = rb_const_get_at(rb_path2class("RbConfig"), rb_intern("CONFIG"));
	VALUE version = rb_hash_lookup2(config, rb_str_new_cstr("ABI_VERSION"), 0);

	return version ? strtoull(rb_string_value_ptr(&version), NULL, 10) : 0;
}

unsigned long long ruby_abi_version(void)
{
	/* Ruby loads its encodings first, and globally, so this is normally theirs. */
	abi_version_function *first = (abi_version_function *)dlsym(RTLD_DEFAULT, __func__);
	static int depth; /* The first may be this very function. */
	int state = 0;

	if (first && !depth) {
		depth++;
		unsigned long long version = first();
		depth--;
		return version;
	}
	VALUE version = rb_protect(configured_version, 0, &state);
	return state ? 0 : version;
}
