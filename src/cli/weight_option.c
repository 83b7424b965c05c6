#include "cli/weight_option.h"

#include "cli/cli.h"
#include "output/format/section.h"

const char *weight_option_names(void)
{
	static char *names;

	if (!names)
		for (size_t w = 0; w < WEIGHT_TYPE_COUNT; w++)
			sentence_add(&names, "%s%s", w ? "|" : "", weight_types[w].name);
	return names;
}

enum weight_type weight_option_parse(const struct argp_state *state, const char *text)
{
	return (enum weight_type)cli_choice(state, "--by", text, weight_option_names());
}

enum weight_type weight_option_default(const struct profile *profile)
{
	static const enum weight_type choices[] = { DEFAULT_WEIGHT, WEIGHT_TYPE_NATIVE,
						    WEIGHT_TYPE_OBJECTS };

	for (size_t i = 0; i < ARRAY_SIZE(choices); i++)
		if (profile_total(profile, choices[i]))
			return choices[i];
	return DEFAULT_WEIGHT;
}

struct error *weight_option_require(const char *input_name, const struct profile *profile,
				    enum weight_type weight)
{
	const struct weight_description *wanted = &weight_types[weight];

	if (profile_total(profile, weight))
		return NULL;
	for (enum weight_type other = 0; other < WEIGHT_TYPE_COUNT; other++)
		if (profile_total(profile, other))
			return error_new("%s has no samples of %s; %s; or try --by %s", input_name,
					 wanted->noun, wanted->origin, weight_types[other].name);
	return error_new("%s has no samples; %s", input_name, wanted->origin);
}
