/* Source files, read by names that came from a target or a recording and cannot be trusted. */
#pragma once

#include "base/error.h"

/*
 * The text of a regular file of at most 4 MiB, or NULL; the caller frees it. Unless root is
 * AT_FDCWD, the path and its symbolic links are resolved as if that directory were "/".
 */
char *source_file_read(int root, const char *path);

/* Adds the directory's real path to the list. */
[[nodiscard]] struct error *source_directories_add(struct strings *directories, const char *path);

/*
 * Looks in the directories for the name, and then for ever shorter endings of it: "a/b/c.rb",
 * "b/c.rb", "c.rb". Returns the real path of the first match, which the caller frees, or NULL. A
 * match that ".." or a link takes out of the directory does not count.
 */
char *source_directories_find(const struct strings *directories, const char *name);
