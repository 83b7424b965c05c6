/* The events of all the recordings and logs that a command names. */
#pragma once

#include "analysis/selection.h"

/*
 * Processes are numbered across all files. JVM logs are read together, in the order of their
 * content, so that rotated files make one run. The selection may be NULL.
 */
[[nodiscard]] struct error *event_files_read(const struct strings *paths,
					     const struct selection *selection, struct sink sink);
