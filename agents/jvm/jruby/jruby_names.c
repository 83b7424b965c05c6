#include "jvm/jruby/jruby_names.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* JRuby 10 marks compiled Ruby with a heart, and divides the name with no-break spaces. */
#define SPACE "\u00a0"
#define HEART "\ufe0f\u2764" SPACE

#define STARTS_WITH_ANY(text, ...) starts_with_any(text, (const char *const[]){ __VA_ARGS__, NULL })

static bool starts_with_any(const char *text, const char *const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (!strncmp(text, *prefixes, strlen(*prefixes)))
			return true;
	return false;
}

/* The number comes first, which tells it from a Ruby method that is named "**". */
static bool is_varargs_wrapper(const char *method)
{
	const char *number = strstr(method, SPACE "#");

	return number && strstr(number, SPACE "**");
}

enum method_role jruby_role(const char *class, const char *method, const char *file)
{
	if (STARTS_WITH_ANY(method, "RUBY$"))
		return strstr(method, "$__VARARGS__") ? ROLE_GLUE : ROLE_RUBY;
	if (STARTS_WITH_ANY(method, HEART))
		return is_varargs_wrapper(method) ? ROLE_GLUE : ROLE_RUBY;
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

/* They are MARKER, KIND, NAME and NUMBER. A script and a metaclass have no name. */
void jruby_method_name(const char *method, char *out, size_t size)
{
	bool has_heart = STARTS_WITH_ANY(method, HEART);
	const char *divider = has_heart ? SPACE : "$";
	const char *kind = method + strlen(has_heart ? HEART : "RUBY$");
	const char *name = strstr(kind, divider);
	char plain[256] = "";

	if (name) {
		name += strlen(divider);
		const char *end = strstr(name, divider) ?: name + strlen(name);
		unescape(name, (size_t)(end - name), plain, sizeof(plain));
	}
	if (STARTS_WITH_ANY(kind, "method", "def"))
		snprintf(out, size, "%s", plain);
	else if (STARTS_WITH_ANY(kind, "block", "{}"))
		snprintf(out, size, "block in %s", plain);
	else if (STARTS_WITH_ANY(kind, "class", "module"))
		snprintf(out, size, "<%s:%s>", *kind == 'c' ? "class" : "module", plain);
	else
		snprintf(out, size, STARTS_WITH_ANY(kind, "script") ? "<main>" : "singleton class");
}
