/* Finds the sampled files that `annotate`'s SOURCE arguments name. */
#pragma once

#include "base/error.h"
#include "output/profile/annotate.h"

/*
 * Adds those files to annotation->files, or all sampled files if the NULL-terminated list is empty.
 * Text that the recording lacks is looked for in the directories; the caller frees each entry's
 * local_path and local_text, whatever the result. Fails if a SOURCE matches no sampled file.
 */
[[nodiscard]] struct error *source_arguments_apply(char *const *sources,
						   const struct strings *directories,
						   struct annotation *annotation);
