/* What the names of JRuby's classes and methods say. */
#pragma once

#include <stddef.h>

enum method_role {
	ROLE_JAVA, /* The program's own, or a library's. */
	ROLE_PLATFORM, /* JRuby's or the JDK's. */
	ROLE_RUBY, /* Compiled Ruby. */
	ROLE_GLUE, /* Generated beside compiled Ruby, and a part of its caller. */
	ROLE_INTERPRETED_BODY, /* Stands for a method, script or class body that is interpreted. */
	ROLE_INTERPRETED_BLOCK,
	ROLE_INTERPRETER, /* Runs the instructions of one of those two. */
	ROLE_RUBY_COMPILER,
};

/* The class is written as in "java/lang/String". */
enum method_role jruby_role(const char *class, const char *method, const char *file);
/* For ROLE_RUBY: the name as Ruby would print it. */
void jruby_method_name(const char *method, char *out, size_t size);
