#include "analysis/profile/app.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/profile/profile.h"
#include "base/text.h"

static bool is_dependency(const char *path)
{
	return strstr(path, "/gems/") || strstr(path, "/vendor/") || strstr(path, "/node_modules/");
}

char *app_folder_resolve(const char *typed)
{
	char *folder = realpath(typed, NULL) ?: must_strdup(typed);

	for (size_t end = strlen(folder); end && folder[end - 1] == '/'; end--)
		folder[end - 1] = '\0';
	return folder;
}

const char *path_below(const char *path, const char *folder)
{
	size_t length = strlen(folder);

	while (length && folder[length - 1] == '/')
		length--;
	return !strncmp(path, folder, length) && path[length] == '/' ? path + length : NULL;
}

bool app_holds(const char *typed, const char *resolved, const char *file)
{
	const char *rest = path_below(file, resolved) ?: path_below(file, typed);

	if (rest || *file == '/')
		return rest && !is_dependency(rest);

	CLEANUP_FREE char *under_root = must_format("%s/%s", resolved, file);
	return !is_dependency(under_root + strlen(resolved)) && access(under_root, F_OK) == 0;
}

/* The length of the root that this file would have in a Rails application, or 0. */
static size_t rails_root_length(const char *file)
{
	static const char *const places[] = {
		"/app/controllers/", "/app/models/",           "/app/views/",
		"/app/jobs/",        "/config/environment.rb", "/config/initializers/",
	};

	for (size_t i = 0; *file == '/' && !is_dependency(file) && i < ARRAY_SIZE(places); i++)
		if (strstr(file, places[i]))
			return (size_t)(strstr(file, places[i]) - file);
	return 0;
}

char *app_folder_guess(const struct dictionary *files)
{
	CLEANUP_FREE char *root = NULL;

	/* Engines and plugins look like applications too, and lie inside the real one. */
	ARRAY_FOR_EACH(value, files->values) {
		const char *name = ((const struct profile_file *)*value)->name;
		size_t length = rails_root_length(name);

		if (length && (!root || length < strlen(root))) {
			free(root);
			root = must(strndup(name, length));
		}
	}
	ARRAY_FOR_EACH(value, files->values) {
		const char *name = ((const struct profile_file *)*value)->name;

		if (root && rails_root_length(name) && !path_below(name, root))
			return NULL;
	}
	return TAKE(root);
}
