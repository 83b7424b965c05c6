#include "runtimes/given.h"

#include <string.h>

#include "base/text.h"
#include "runtimes/setting.h"

static bool is_jvm_flag(const char *word, const char *name)
{
	if (text_starts_with(word, "-Xmx") || text_starts_with(word, "-Xms") ||
	    text_starts_with(word, "-Xmn"))
		return true;
	if (!text_starts_with(word, "-XX:"))
		return false;
	word += strlen("-XX:");
	word += *word == '+' || *word == '-';
	return text_starts_with(word, name) && strchr("=", word[strlen(name)]);
}

static void add_if_setting(const struct runtime *runtime, const char *word, bool for_rts,
			   struct strings *settings)
{
	/* The launchers of JRuby and the JDK's tools pass on what follows -J. */
	word += text_starts_with(word, "-J-") ? strlen("-J") : 0;
	for (size_t i = 0; i < runtime->setting_count; i++) {
		const struct gc_setting *setting = &runtime->settings[i];

		if ((setting->form == SETTING_JVM_FLAG && is_jvm_flag(word, setting->name)) ||
		    (setting->form == SETTING_RTS_FLAG && for_rts &&
		     text_starts_with(word, setting->name))) {
			strings_add(settings, word);
			return;
		}
	}
}

void settings_given(const struct runtime *runtime, const struct strings *arguments,
		    const struct strings *environment, struct strings *settings)
{
	bool for_rts = false;

	ARRAY_FOR_EACH(variable, *environment) {
		bool is_rts = text_starts_with(*variable, "GHCRTS=");

		if (!is_rts && !text_starts_with(*variable, "JAVA_TOOL_OPTIONS=") &&
		    !text_starts_with(*variable, "JDK_JAVA_OPTIONS=") &&
		    !text_starts_with(*variable, "_JAVA_OPTIONS="))
			continue;

		CLEANUP_FREE char *words = must_strdup(strchr(*variable, '=') + 1);
		for (char *rest = words; rest;)
			add_if_setting(runtime, strsep(&rest, " \t\n"), is_rts, settings);
	}
	ARRAY_FOR_EACH(word, *arguments) {
		if (text_equal(*word, "+RTS") || text_ends_with(*word, "-RTS"))
			for_rts = **word == '+';
		else
			add_if_setting(runtime, *word, for_rts, settings);
	}
}
