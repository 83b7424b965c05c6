/* The --by option of `annotate` and `export`, made from the table of weight types. */
#pragma once

#include <argp.h>

#include "analysis/profile/profile.h"
#include "base/error.h"

#define DEFAULT_WEIGHT WEIGHT_TYPE_CPU

/* "cpu|gc". */
const char *weight_option_names(void);
enum weight_type weight_option_parse(const struct argp_state *state, const char *text);
/* Without --by: CPU time, or else what the recording was made for. */
enum weight_type weight_option_default(const struct profile *profile);

/* Fails, with the way out, unless the profile of the named input has samples of that type. */
[[nodiscard]] struct error *weight_option_require(const char *input_name,
						  const struct profile *profile,
						  enum weight_type weight);
