/* Tells the application's own files from those of gems, libraries and frameworks. */
#pragma once

#include "base/dictionary.h"

/* As given to --app, it means that every line counts for itself. */
#define APP_EVERYTHING "/"

/* The rest of the path, from its slash on; NULL if it is not in that folder. */
const char *path_below(const char *path, const char *folder);

/* The folder as absolute names begin: resolved if it exists here, without a last slash. */
char *app_folder_resolve(const char *typed);

/* `typed` and `resolved` name the same folder. A relative file name is one from a JVM or JRuby. */
bool app_holds(const char *typed, const char *resolved, const char *file);

/* The root of the one Rails application among these struct profile_file, or NULL. Free it. */
char *app_folder_guess(const struct dictionary *files);
