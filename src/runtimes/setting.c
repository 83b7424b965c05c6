#include "runtimes/setting.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

bool setting_applies(const struct gc_setting *setting, const char *version)
{
	if (!version)
		return !setting->before;
	return (!setting->since || strverscmp(version, setting->since) >= 0) &&
	       (!setting->before || strverscmp(version, setting->before) < 0);
}

bool setting_accepts(const struct gc_setting *setting, double value)
{
	double most = setting->unit == SETTING_SWITCH ? 1 : setting->most;

	if (!isfinite(value) || (setting->unit < SETTING_SECONDS && value != floor(value)))
		return false;
	return (setting->excludes_least ? value > setting->least : value >= setting->least) &&
	       (most == 0 || value <= most);
}

double setting_parse(const struct gc_setting *setting, const char *text)
{
	static const char suffixes[] = "KMG";
	bool is_whole = setting->unit < SETTING_SECONDS;
	char *end;
	double value = is_whole ? (double)strtoll(text, &end, 0) : strtod(text, &end);
	const char *suffix =
		is_whole && *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;

	if (end == text || end[suffix ? 1 : 0])
		return NAN;
	return suffix ? value * pow(KIB, (double)(suffix - suffixes + 1)) : value;
}

const struct gc_setting *runtime_find_setting(const struct runtime *runtime, const char *version,
					      const char *name)
{
	for (size_t i = 0; i < runtime->setting_count; i++) {
		const struct gc_setting *setting = &runtime->settings[i];

		if (text_equal(setting->name, name) && setting_applies(setting, version))
			return setting;
	}
	return NULL;
}

char *setting_spell(const struct gc_setting *setting, double value)
{
	CLEANUP_FREE char *number = setting->unit < SETTING_SECONDS ? must_format("%.0f", value)
								    : must_format("%g", value);
	bool is_switch = setting->unit == SETTING_SWITCH;

	switch (setting->form) {
	case SETTING_JVM_FLAG:
		return is_switch ? must_format("-XX:%c%s", value != 0 ? '+' : '-', setting->name)
				 : must_format("-XX:%s=%s", setting->name, number);
	case SETTING_RTS_FLAG:
		if (is_switch)
			return value != 0 ? must_strdup(setting->name) : NULL;
		return must_format("%s%s", setting->name, number);
	case SETTING_VARIABLE:
		break;
	}
	return must_format("%s=%s", setting->name, number);
}
