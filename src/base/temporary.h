/* Files and folders that are removed even if a signal, such as SIGPIPE or Ctrl-C, ends the tool. */
#pragma once

#include <stdbool.h>

/* As mkostemp and mkdtemp: the template ends in XXXXXX. They fail with -1 or false, and errno. */
int temporary_create_file(char *path_template);
bool temporary_create_folder(char *path_template);

/* For what is made inside a temporary folder. Call it before the file exists. */
void temporary_add(const char *path);

/* Removes it now. A folder must be empty. */
void temporary_remove(const char *path);

/* Renames it, and it is no longer temporary. On failure it is removed, and errno is set. */
bool temporary_rename(const char *path, const char *new_path);

/* For an exit that runs no cleanup. Async-signal-safe. */
void temporary_remove_all(void);
