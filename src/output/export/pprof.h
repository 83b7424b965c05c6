/* pprof's format: gzipped protocol buffers. */
#pragma once

#include "analysis/profile/profile.h"
#include "base/error.h"

/* A weight that no stack has was not measured, and gets no sample type. */
[[nodiscard]] struct error *pprof_write(FILE *out, const struct profile *profile);
