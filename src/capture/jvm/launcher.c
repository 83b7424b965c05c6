#include "capture/jvm/launcher.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "os/environment.h"

enum jdk_type { JDK_UNKNOWN, JDK_HOTSPOT, JDK_BEFORE_9, JDK_OPENJ9 };

static const char wrappers[] =
	" chrt env ionice nice nohup numactl setsid stdbuf taskset time timeout ";
static const char jdk_tools[] =
	" jar jarsigner javac javadoc javap jcmd jconsole jdb jdeprscan jdeps jfr jhsdb jimage"
	" jinfo jlink jmap jmod jnativescan jpackage jps jrunscript jshell jstack jstat jstatd"
	" jwebserver keytool rmiregistry serialver ";
static const char jrubies[] = " jruby jruby.sh jruby.bash ";

static bool is_named(const char *path, const char *names)
{
	const char *slash = path ? strrchr(path, '/') : NULL;
	CLEANUP_FREE char *spaced = path ? must_format(" %s ", slash ? slash + 1 : path) : NULL;

	return spaced && strstr(names, spaced);
}

static char *real_program(const struct strings *environment, const char *name)
{
	CLEANUP_FREE char *path = environment_find_program(environment, name);

	return path ? realpath(path, NULL) : NULL;
}

static bool has_file(const char *folder, const char *name)
{
	CLEANUP_FREE char *path = must_format("%s/%s", folder, name);

	return access(path, F_OK) == 0;
}

/* The program is in the JDK's bin, or in its jre/bin. */
static enum jdk_type jdk_of(const char *program)
{
	CLEANUP_FREE char *path = must_strdup(program);
	const char *home = path ? dirname(dirname(path)) : NULL;

	if (!home)
		return JDK_UNKNOWN;
	if (has_file(home, "lib/rt.jar") || has_file(home, "jre/lib/rt.jar"))
		return JDK_BEFORE_9;
	if (has_file(home, "lib/j9vm"))
		return JDK_OPENJ9;
	if (has_file(home, "lib/modules") || has_file(home, "modules/java.base"))
		return JDK_HOTSPOT;

	CLEANUP_FREE char *release_path = must_format("%s/release", home);
	CLEANUP_FREE char *release = NULL;
	error_free(file_read(release_path, 65536, &release, NULL));
	return release && strstr(release, "JAVA_VERSION=\"1.") ? JDK_BEFORE_9 : JDK_UNKNOWN;
}

/* The `java` that JRuby's launcher would choose. Most other scripts choose the same. */
static char *default_java(const struct strings *environment)
{
	const char *chosen = environment_get(environment, "JAVACMD");
	const char *home = environment_get(environment, "JAVA_HOME");
	CLEANUP_FREE char *in_home = home && *home ? must_format("%s/bin/java", home) : NULL;

	return real_program(environment, chosen && *chosen ? chosen : in_home ?: "java");
}

static bool is_jruby_script(const struct strings *environment, const char *program)
{
	CLEANUP_CLOSE int fd = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	char line[256] = "", *rest;

	if (fd < 0 || pread(fd, line, sizeof(line) - 1, 0) < 2 || !text_starts_with(line, "#!"))
		return false;
	*strchrnul(line, '\n') = '\0';

	const char *name = strtok_r(line + 2, " \t", &rest);
	if (is_named(name, " env "))
		name = strtok_r(NULL, " \t", &rest);

	CLEANUP_FREE char *interpreter = name ? real_program(environment, name) : NULL;
	return is_named(interpreter, jrubies);
}

/*
 * Gives the index of the program that the wrappers run, and applies what `env` sets. An option's
 * value may be taken for the program; that is then an unknown launcher, which is always safe.
 */
static size_t skip_wrappers(const struct strings *words, struct strings *environment)
{
	size_t at = 0;

	for (bool wrapped = false; at + 1 < words->count; at++) {
		const char *word = words->items[at], *equals = strchr(word, '=');

		if (is_named(word, wrappers)) {
			wrapped = true;
		} else if (wrapped && equals && *word != '-') {
			CLEANUP_FREE char *name = must(strndup(word, (size_t)(equals - word)));

			environment_set(environment, name, equals + 1);
		} else if (!wrapped || !(word[strspn(word, "0123456789.,-smh")] == '\0' ||
					 (*word == '-' && !strpbrk(word, "iSCu")))) {
			break;
		}
	}
	return at;
}

static enum jvm_launcher_type type_of(const struct strings *environment, const char *name,
				      const char *program)
{
	if (!program)
		return LAUNCHER_UNKNOWN;
	if (is_named(program, " java "))
		return LAUNCHER_JAVA;
	if (is_named(program, jdk_tools))
		return LAUNCHER_JDK_TOOL;
	if (is_named(program, jrubies) || is_named(name, jrubies))
		return LAUNCHER_JRUBY;
	return is_jruby_script(environment, program) ? LAUNCHER_JRUBY_SCRIPT : LAUNCHER_UNKNOWN;
}

struct jvm_launcher jvm_launcher_find(const struct command *command)
{
	static const char our_linker[] = "/ld-linux-x86-64.so";
	CLEANUP(strings_clear) struct strings environment = { 0 };

	ARRAY_FOR_EACH(entry, command->environment)
		strings_add(&environment, *entry);

	size_t at = skip_wrappers(&command->words, &environment);
	CLEANUP_FREE char *program = real_program(&environment, command->words.items[at]);
	struct jvm_launcher launcher = {
		.type = type_of(&environment, command->words.items[at], program),
		.first_argument = at + 1,
	};
	bool in_jdk = launcher.type == LAUNCHER_JAVA || launcher.type == LAUNCHER_JDK_TOOL;
	CLEANUP_FREE char *java = in_jdk ? must_strdup(program) : default_java(&environment);
	enum jdk_type jdk = jdk_of(java);

	/* JDK 8 refuses our arguments, but ignores the variable that an unknown launcher gets. */
	if (jdk == JDK_BEFORE_9 && launcher.type != LAUNCHER_UNKNOWN)
		launcher.refusal =
			"A JVM before JDK 9 was not recorded: run it with -Xloggc:gc.log "
			"-XX:+PrintGCDetails, and `pausewatch report gc.log`.";
	else if (jdk == JDK_OPENJ9)
		launcher.refusal =
			"No JVM was recorded: this Java is OpenJ9, and only HotSpot takes "
			"pausewatch's options.";
	else if (jdk == JDK_UNKNOWN)
		launcher.type = LAUNCHER_UNKNOWN;
	launcher.can_link_agent = java && file_is_elf_with(java, our_linker, strlen(our_linker));
	return launcher;
}
