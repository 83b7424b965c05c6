#include "capture/jvm/title.h"

#include <stdlib.h>
#include <string.h>

#include "os/procfs.h"
#include "wire/records.h"

static bool is_jruby_main(const char *word)
{
	const char *name = strchr(word, '/') ? strchr(word, '/') + 1 : word;

	return !strcmp(name, "org.jruby.Main") || !strcmp(name, "org.jruby.main.Main");
}

char *jvm_title(pid_t pid, const struct strings *added)
{
	CLEANUP(strings_clear) struct strings words = { 0 };
	char title[WIRE_TITLE_SIZE] = "";

	procfs_words(pid, "cmdline", &words);
	ARRAY_FOR_EACH(word, words) {
		size_t length = strlen(title);

		if (is_jruby_main(*word))
			snprintf(title, sizeof(title), "jruby");
		else if (strings_find(added, *word) == added->count)
			snprintf(title + length, sizeof(title) - length, "%s%s", length ? " " : "",
				 *word);
	}
	return *title ? must_strdup(title) : NULL;
}
