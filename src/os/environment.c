#include "os/environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **find(const struct strings *environment, const char *name)
{
	size_t length = strlen(name);

	ARRAY_FOR_EACH(entry, *environment)
		if (!strncmp(*entry, name, length) && (*entry)[length] == '=')
			return entry;
	return NULL;
}

const char *environment_get(const struct strings *environment, const char *name)
{
	char **entry = find(environment, name);

	return entry ? *entry + strlen(name) + 1 : NULL;
}

void environment_set(struct strings *environment, const char *name, const char *value)
{
	char *assignment = must_format("%s=%s", name, value);
	char **entry = find(environment, name);

	if (entry) {
		free(*entry);
		*entry = assignment;
	} else {
		strings_take(environment, assignment);
	}
}

void environment_prepend(struct strings *environment, const char *name, const char *value,
			 const char *separator)
{
	const char *old = environment_get(environment, name);
	CLEANUP_FREE char *joined =
		old && *old ? must_format("%s%s%s", value, separator, old) : must_strdup(value);

	environment_set(environment, name, joined);
}

char *environment_find_program(const struct strings *environment, const char *name)
{
	CLEANUP_FREE char *folders =
		must_strdup(environment_get(environment, "PATH") ?: "/bin:/usr/bin");

	if (strchr(name, '/'))
		return must_strdup(name);
	for (char *rest = folders; rest;) {
		const char *folder = strsep(&rest, ":");
		CLEANUP_FREE char *path = must_format("%s/%s", *folder ? folder : ".", name);

		if (access(path, X_OK) == 0)
			return TAKE(path);
	}
	return NULL;
}
