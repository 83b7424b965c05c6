#include "runtimes/tuning.h"

#include <stdlib.h>

#include "base/text.h"

void observation_deinit(struct observation *seen)
{
	ARRAY_FOR_EACH(cost, seen->causes)
		free(cost->cause);
	free(seen->causes.items);
	free(seen->pools.items);
	free(seen->version);
	free(seen->description);
	strings_clear(&seen->words);
	strings_clear(&seen->environment);
}

double observed_share(const struct observation *seen, const char *cause)
{
	ARRAY_FOR_EACH(cost, seen->causes)
		if (text_equal(cost->cause, cause))
			return cost->share;
	return 0;
}

const char *observed_variable(const struct observation *seen, const char *name)
{
	const char *value = NULL;

	ARRAY_FOR_EACH(entry, seen->environment)
		if (text_starts_with(*entry, name) && (*entry)[strlen(name)] == '=')
			value = *entry + strlen(name) + 1;
	return value;
}

double observed_setting(const struct observation *seen, const char *name)
{
	const struct gc_setting *setting = runtime_find_setting(seen->runtime, seen->version, name);
	const char *text = observed_variable(seen, name);

	if (!setting)
		return NAN;

	double given = text ? setting_parse(setting, text) : NAN;
	return given > 0 ? given : setting->default_value;
}

/* Options take a suffix for MiB. Variables do not. */
static char *spell(const struct gc_setting *setting, double value)
{
	if (setting->unit != SETTING_BYTES || setting->form == SETTING_VARIABLE ||
	    fmod(value, MIB) != 0)
		return setting_spell(setting, value);

	CLEANUP_FREE char *in_mebibytes = setting_spell(setting, value / MIB);
	return must_format("%sm", in_mebibytes);
}

void choose(struct choices *choices, const struct observation *seen, const char *name, double value)
{
	const struct gc_setting *setting = runtime_find_setting(seen->runtime, seen->version, name);

	if (setting && isfinite(value))
		*ARRAY_PUSH(*choices) =
			(struct choice){ must_strdup(name), must_format("%.15g", value),
					 spell(setting, value) };
}

void choose_variable(struct choices *choices, const char *name, const char *value)
{
	*ARRAY_PUSH(*choices) = (struct choice){ must_strdup(name), must_strdup(value),
						 must_format("%s=%s", name, value) };
}

void choices_deinit(struct choices *choices)
{
	ARRAY_FOR_EACH(choice, *choices) {
		free(choice->name);
		free(choice->value);
		free(choice->spelled);
	}
	free(choices->items);
}

double round_count(double count)
{
	double step = pow(10, fmax(0, floor(log10(count)) - 1));

	return round(count / step) * step;
}

double whole_mebibytes(double bytes)
{
	return isnan(bytes) ? NAN : fmax(1, round(bytes / MIB)) * MIB;
}
