#include "jvm/jruby_names.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define STARTS_WITH_ANY(text, ...) starts_with_any(text, (const char *const[]){ __VA_ARGS__, NULL })

static bool starts_with_any(const char *text, const char *const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (!strncmp(text, *prefixes, strlen(*prefixes)))
			return true;
	return false;
}

enum method_role jruby_role(const char *class, const char *method, const char *file)
{
	if (STARTS_WITH_ANY(method, "RUBY$"))
		return strstr(method, "$__VARARGS__") ? ROLE_GLUE : ROLE_RUBY;
	if (STARTS_WITH_ANY(class, "org/jruby/") && STARTS_WITH_ANY(method, "INTERPRET_"))
		return strcmp(method, "INTERPRET_BLOCK") ? ROLE_INTERPRETED_BODY
							 : ROLE_INTERPRETED_BLOCK;
	if (STARTS_WITH_ANY(class, "org/jruby/ir/interpreter/") && strstr(class, "Engine"))
		return ROLE_INTERPRETER;
	if (STARTS_WITH_ANY(class, "org/jruby/compiler/JITCompiler$Task"))
		return ROLE_RUBY_COMPILER;
	if (STARTS_WITH_ANY(class, "java/", "javax/", "jdk/", "sun/", "com/sun/", "org/jruby/",
			    "org/joni/", "org/jcodings/", "org/joda/", "org/objectweb/asm/",
			    "org/yaml/snakeyaml/", "com/headius/", "com/kenai/", "jnr/"))
		return ROLE_PLATFORM;
	if (strcmp(strrchr(file, '.') ?: "", ".java") != 0 &&
	    (STARTS_WITH_ANY(method, "invokeOther", "invokeSuper", "ivarGet", "ivarSet",
			     "<clinit>") ||
	     !strcmp(method, "run")))
		return ROLE_GLUE;
	return *file ? ROLE_JAVA : ROLE_PLATFORM;
}

/* The JVM forbids some characters in names. JRuby writes them as a backslash and another one. */
static void unescape(const char *name, size_t length, char *out, size_t size)
{
	static const char escaped[] = "|,?%^_{}!-", plain[] = "/.;$<>[]:\\";
	const char *end = name + length;

	if (STARTS_WITH_ANY(name, "\\="))
		name += 2;
	for (; name < end && size > 1; name++, size--) {
		const char *found =
			*name == '\\' && name + 1 < end ? strchr(escaped, name[1]) : NULL;

		*out++ = *(found ? &plain[found - escaped] : name);
		name += found != NULL;
	}
	*out = '\0';
}

/* They are RUBY$KIND$NAME$NUMBER, but for RUBY$script and RUBY$metaclass. */
void jruby_method_name(const char *method, char *out, size_t size)
{
	const char *kind = method + strlen("RUBY$"), *name = strchr(kind, '$');
	char plain[256] = "";

	if (name)
		unescape(name + 1, strcspn(name + 1, "$"), plain, sizeof(plain));
	if (STARTS_WITH_ANY(kind, "method$"))
		snprintf(out, size, "%s", plain);
	else if (STARTS_WITH_ANY(kind, "block$"))
		snprintf(out, size, "block in %s", plain);
	else if (STARTS_WITH_ANY(kind, "class$", "module$"))
		snprintf(out, size, "<%.*s:%s>", (int)strcspn(kind, "$"), kind, plain);
	else
		snprintf(out, size, STARTS_WITH_ANY(kind, "script") ? "<main>" : "singleton class");
}
