/* Makes every Ruby that a command starts load the agent, and hears from those that cannot. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/resources.h"
#include "capture/ruby/method.h"
#include "os/environment.h"

#define LOADER "pausewatch_loader.rb"
#define MOST_REASONS 8

struct declines {
	struct feed feed;
	struct sink sink;
	int pipe[2]; /* The loader opens it through /proc, so no child inherits it. */
	struct strings reasons;
};

static void note_new_reasons(struct feed *feed)
{
	struct declines *declines = (struct declines *)feed;
	char text[65536 + 1];
	ssize_t size = read(declines->pipe[0], text, sizeof(text) - 1);
	char *rest;

	if (size <= 0)
		return;
	text[size] = '\0';
	for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		if (declines->reasons.count == MOST_REASONS ||
		    strings_find(&declines->reasons, line) < declines->reasons.count)
			continue;
		strings_add(&declines->reasons, line);
		sink_warn(declines->sink, 0, "not_recorded", "A process was not recorded: %s.",
			  line);
	}
}

static void destroy(struct feed *feed)
{
	struct declines *declines = (struct declines *)feed;

	close(declines->pipe[0]);
	close(declines->pipe[1]);
	strings_clear(&declines->reasons);
	free(declines);
}

static const struct feed_type declines_type = {
	.service = note_new_reasons,
	.can_sleep = feed_can_always_sleep,
	.detach = note_new_reasons,
	.destroy = destroy,
};

static struct error *listen_for_declines(struct capture *capture, struct strings *environment)
{
	struct stat status;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0 || fstat(ends[1], &status) != 0)
		return error_from_errno("cannot create a pipe");

	struct declines *declines = must_calloc(1, sizeof(*declines));
	*declines = (struct declines){ .feed = { &declines_type, NULL, true, NULL },
				       .sink = capture_timeline(capture)->sink,
				       .pipe = { ends[0], ends[1] } };
	capture_add_feed(capture, &declines->feed);
	capture_watch(capture, ends[0]);

	CLEANUP_FREE char *address =
		must_format("/proc/%d/fd/%d pipe:[%lu]", getpid(), ends[1], status.st_ino);
	environment_set(environment, "PAUSEWATCH_DECLINED", address);
	return NULL;
}

struct error *ruby_instrument(struct capture *capture, struct command *command, const char *)
{
	static const char *const files[] = { LOADER, "pausewatch_ruby.so", NULL };
	struct strings *environment = &command->environment;
	const char *options = environment_get(environment, "RUBYOPT");
	const char *first = options ? options + strspn(options, " \t\n") : "";
	CLEANUP_FREE char *directory = NULL;
	struct error *err = resource_publish(files, &directory);

	if (err)
		return err;
	/* Ruby lets the first option, and no other, go without its hyphen. */
	CLEANUP_FREE char *joined = must_format("-r%s/" LOADER "%s%s", directory,
						!*first         ? ""
						: *first == '-' ? " "
								: " -",
						first);
	environment_set(environment, "RUBYOPT", joined);
	return listen_for_declines(capture, environment);
}
