/* Reads the files that a command names, telling each kind by its content. */
#pragma once

#include "analysis/selection.h"

/* Processes are numbered across all files. "-" is stdin. The selection may be NULL. */
[[nodiscard]] struct error *inputs_read(const struct strings *paths,
					const struct selection *selection, struct sink sink);
