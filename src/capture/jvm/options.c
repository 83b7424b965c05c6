#include "capture/jvm/options.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "os/environment.h"

#define LARGEST_FILE (16 << 20)

struct reading {
	struct jvm_options options;
	struct jvm_folders folders;
	bool disables_logs, wants_value, ended;
};

char *jvm_read_regular_file(const char *path, size_t *size)
{
	CLEANUP_CLOSE int fd = open(path, O_PATH | O_CLOEXEC);
	CLEANUP_FREE char *same_file = must_format("/proc/self/fd/%d", fd);
	struct stat status;
	char *bytes = NULL;

	if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
		error_free(file_read(same_file, LARGEST_FILE, &bytes, size));
	return bytes;
}

/* White space separates words, except between quotes. A # starts a comment. */
static void split(const char *text, struct strings *words)
{
	CLEANUP_FREE char *word = must_calloc(strlen(text) + 1, 1);

	while (*(text += strspn(text, " \t\n\r\f\v"))) {
		size_t length = 0;
		char quote = '\0';

		if (*text == '#') {
			text = strchrnul(text, '\n');
			continue;
		}
		for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
			if (quote ? *text == quote : *text == '"' || *text == '\'')
				quote = (char)(quote ? '\0' : *text);
			else if (quote && *text == '\\' && text[1])
				word[length++] = *++text;
			else
				word[length++] = *text;
		}
		word[length] = '\0';
		strings_add(words, word);
	}
}

static void split_file(struct reading *reading, const char *name, struct strings *words)
{
	CLEANUP_FREE char *path = must_format(
		"%s/%s", *name == '/' ? reading->folders.root : reading->folders.working, name);
	CLEANUP_FREE char *text = jvm_read_regular_file(path, NULL);

	if (text)
		split(text, words);
	else
		reading->options.incomplete = true;
}

static void take_option(struct reading *reading, const char *option)
{
	CLEANUP(strings_clear) struct strings words = { 0 };

	strings_add(&words, option);
	if (text_starts_with(option, "-XX:VMOptionsFile=") ||
	    text_starts_with(option, "-XX:Flags="))
		split_file(reading, strchr(option, '=') + 1, &words);
	ARRAY_FOR_EACH(word, words) {
		reading->disables_logs |= !strcmp(*word, "-Xlog:disable");
		strings_add(&reading->options.all, *word);
	}
}

static bool is_among(const char *word, const char *list)
{
	CLEANUP_FREE char *spaced = must_format(" %s ", word);

	return strstr(list, spaced);
}

static void take_java_word(struct reading *reading, const char *word)
{
	static const char with_value[] =
		" -cp -classpath --class-path -p --module-path --upgrade-module-path --add-modules"
		" --limit-modules --add-exports --add-opens --add-reads --patch-module --source"
		" --enable-native-access -d --describe-module ";
	static const char last[] = " -version --version -help --help -h -? -X --help-extra ";

	if (reading->wants_value) {
		reading->wants_value = false;
		return;
	}
	reading->ended |=
		*word != '-' || is_among(word, last) || text_starts_with(word, "--module=");
	if (reading->ended)
		return;
	reading->wants_value = is_among(word, with_value);
	take_option(reading, word);
}

static void take_java_argument(struct reading *reading, const char *argument)
{
	CLEANUP(strings_clear) struct strings words = { 0 };

	if (argument[0] == '@' && argument[1] != '@')
		split_file(reading, argument + 1, &words);
	else
		strings_add(&words, argument);
	ARRAY_FOR_EACH(word, words)
		take_java_word(reading, *word);
}

static void take_variable(struct reading *reading, const char *value)
{
	CLEANUP(strings_clear) struct strings words = { 0 };

	split(value ?: "", &words);
	ARRAY_FOR_EACH(word, words)
		take_java_argument(reading, *word);
	reading->options.incomplete |= reading->ended;
	reading->disables_logs = reading->wants_value = reading->ended = false;
}

struct jvm_options jvm_options_read(const struct strings *arguments, size_t first,
				    const char *prefix, const struct strings *environment,
				    struct jvm_folders folders)
{
	struct reading reading = { .options.log_index = first, .folders = folders };

	take_variable(&reading, environment_get(environment, "JAVA_TOOL_OPTIONS"));
	take_variable(&reading, environment_get(environment, "JDK_JAVA_OPTIONS"));
	take_variable(&reading, environment_get(environment, "_JAVA_OPTIONS"));
	for (size_t i = first; i < arguments->count && !reading.ended; i++) {
		const char *argument = arguments->items[i];

		if (!*prefix)
			take_java_argument(&reading, argument);
		else if (text_starts_with(argument, prefix))
			take_option(&reading, argument + strlen(prefix));
		if (reading.disables_logs && !reading.wants_value && !reading.ended) {
			reading.options.log_index = i + 1;
			reading.disables_logs = false;
		}
	}
	return reading.options;
}

void jvm_options_deinit(struct jvm_options *options)
{
	strings_clear(&options->all);
}

bool jvm_options_mention(const struct jvm_options *options, const char *text)
{
	ARRAY_FOR_EACH(option, options->all)
		if (strstr(*option, text))
			return true;
	return false;
}

bool jvm_options_may_archive(const struct jvm_options *options)
{
	static const char *const signs[] = { "ArchiveClassesAtExit",  "AutoCreateSharedArchive",
					     "RecordDynamicDumpInfo", "DumpSharedSpaces",
					     "-Xshare:dump",          "AOTMode",
					     "AOTCacheOutput",        "AOTConfiguration" };

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (jvm_options_mention(options, signs[i]))
			return true;
	return options->incomplete;
}
