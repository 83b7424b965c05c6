#include "collect/ruby_loader.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collect/environment.h"
#include "collect/resources.h"
#include "wire/records.h"

#define LOADER "pausewatch_loader.rb"
#define MOST_REASONS 8

struct ruby_loader {
	char *directory;
	int declined[2]; /* A pipe. The loader opens it through /proc, so no child inherits it. */
	struct strings reasons;
};

struct error *ruby_loader_create(struct ruby_loader **ret)
{
	static const char *const files[] = { LOADER, "pausewatch_ruby.so", NULL };
	CLEANUP(ruby_loader_destroyp) struct ruby_loader *loader = must_calloc(1, sizeof(**ret));

	loader->declined[0] = loader->declined[1] = -1;
	if (pipe2(loader->declined, O_CLOEXEC | O_NONBLOCK) != 0)
		return error_from_errno("cannot create a pipe");

	struct error *err = resource_publish(files, &loader->directory);
	if (!err)
		*ret = TAKE(loader);
	return err;
}

void ruby_loader_destroy(struct ruby_loader *loader)
{
	if (!loader)
		return;
	closep(&loader->declined[0]);
	closep(&loader->declined[1]);
	strings_clear(&loader->reasons);
	free(loader->directory);
	free(loader);
}

void ruby_loader_inject(const struct ruby_loader *loader, const char *collector_address,
			struct strings *environment)
{
	CLEANUP_FREE char *option = must_format("-r%s/" LOADER, loader->directory);
	const char *options = environment_get(environment, "RUBYOPT");
	struct stat pipe_status;

	/* Ruby lets the first option, and no other, go without its hyphen. */
	const char *first = options ? options + strspn(options, " \t\n") : "";
	if (*first && *first != '-') {
		CLEANUP_FREE char *hyphenated = must_format("-%s", first);

		environment_set(environment, "RUBYOPT", hyphenated);
	}
	environment_prepend(environment, "RUBYOPT", option, " ");
	environment_set(environment, WIRE_ADDRESS_VARIABLE, collector_address);

	if (fstat(loader->declined[1], &pipe_status) == 0) {
		CLEANUP_FREE char *pipe = must_format("/proc/%d/fd/%d pipe:[%lu]", getpid(),
						      loader->declined[1], pipe_status.st_ino);

		environment_set(environment, "PAUSEWATCH_DECLINED", pipe);
	}
}

void ruby_loader_collect_notes(struct ruby_loader *loader, struct sink sink)
{
	char text[65536 + 1];
	ssize_t size = read(loader->declined[0], text, sizeof(text) - 1);
	char *rest;

	if (size <= 0)
		return;
	text[size] = '\0';
	for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		if (loader->reasons.count == MOST_REASONS ||
		    strings_find(&loader->reasons, line) < loader->reasons.count)
			continue;
		strings_add(&loader->reasons, line);
		sink_note(sink, 0, "A process was not recorded: %s.", line);
	}
}
