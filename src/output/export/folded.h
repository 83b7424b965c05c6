/* Folded stacks, for flame graphs: frames from the outermost in, between semicolons; an amount. */
#pragma once

#include "analysis/profile/profile.h"

void folded_write(FILE *out, const struct profile *profile, enum weight_type weight);
