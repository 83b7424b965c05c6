/* Makes every JVM that a command starts write a log for us, and follows each as it appears. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "collect/environment.h"
#include "collect/instrument.h"
#include "collect/jvm/agent.h"
#include "collect/jvm/gc_log.h"

struct jvm_watch {
	struct source source;
	struct collector *collector;
	int fd;
	char *prefix, *output;
	struct strings followed;
};

static void service(struct source *source)
{
	struct jvm_watch *watch = (struct jvm_watch *)source;
	_Alignas(struct inotify_event) char events[4096];
	ssize_t size;

	while ((size = read(watch->fd, events, sizeof(events))) > 0) {
		const struct inotify_event *event;

		for (const char *at = events; at < events + size;
		     at += sizeof(*event) + event->len) {
			event = (const struct inotify_event *)at;
			if (!event->len || !text_starts_with(event->name, watch->prefix) ||
			    !text_ends_with(event->name, ".log") ||
			    strings_find(&watch->followed, event->name) < watch->followed.count)
				continue;
			strings_add(&watch->followed, event->name);
			jvm_log_follow(watch->collector,
				       (pid_t)strtol(event->name + strlen(watch->prefix), NULL, 10),
				       event->name, watch->output);
		}
	}
}

static void detach(struct source *source)
{
	struct jvm_watch *watch = (struct jvm_watch *)source;

	closep(&watch->fd);
	watch->fd = -1;
}

static void destroy(struct source *source)
{
	struct jvm_watch *watch = (struct jvm_watch *)source;

	detach(source);
	strings_clear(&watch->followed);
	free(watch->prefix);
	free(watch->output);
	free(watch);
}

static const struct source_type jvm_watch_type = { .service = service,
						   .detach = detach,
						   .destroy = destroy };

/* JDK 8 would refuse to start with our option. Its java may be in bin or in jre/bin. */
static bool is_before_jdk_9(const char *java)
{
	CLEANUP_FREE char *folder = java ? realpath(java, NULL) : NULL;

	for (int up = 0; folder && up < 3; up++) {
		CLEANUP_FREE char *path = must_format("%s/release", dirname(folder));
		CLEANUP_FREE char *release = NULL;
		CLEANUP_FREE char *runtime = must_format("%s/lib/rt.jar", folder);

		error_free(file_read(path, 65536, &release, NULL));
		if (release || access(runtime, F_OK) == 0)
			return !release || strstr(release, "JAVA_VERSION=\"1.");
	}
	return false;
}

static char *java_of_jruby(const struct strings *environment)
{
	const char *chosen = environment_get(environment, "JAVACMD");
	const char *home = environment_get(environment, "JAVA_HOME");

	if (!chosen && home && *home)
		return must_format("%s/bin/java", home);
	return environment_find_program(environment, chosen ?: "java");
}

/* For an option in the environment the JVM prints "Picked up", so an argument is better. */
static void add_option(struct command *command, const char *option)
{
	const char *name = basename(command->words.items[0]);
	CLEANUP_FREE char *argument =
		must_format("%s%s", strcmp(name, "jruby") ? "" : "-J", option);

	if (!strcmp(name, "java") || !strcmp(name, "jruby"))
		strings_insert(&command->words, 1, argument);
	else
		environment_prepend(&command->environment, "JDK_JAVA_OPTIONS", option, " ");
}

/* The agent finds us through the environment, which other users cannot read. */
static void add_agent(struct command *command, struct sink sink)
{
	CLEANUP_FREE char *path = NULL;
	CLEANUP(error_freep) struct error *err = jvm_agent_publish(&path);

	if (err) {
		sink_note(sink, 0, "No JVM's lines could be recorded: %s.", err->message);
		return;
	}

	CLEANUP_FREE char *option = must_format("-agentpath:%s", path);
	add_option(command, option);
}

void jvm_instrument(struct collector *collector, struct command *command, const char *program)
{
	const char *name = basename(command->words.items[0]);
	CLEANUP_FREE char *java =
		strcmp(name, "jruby") ? NULL : java_of_jruby(&command->environment);
	struct sink sink = collector_timeline(collector)->sink;

	if (is_before_jdk_9(strcmp(name, "java") ? java : program)) {
		sink_note(sink, 0,
			  "A JVM before JDK 9 was not recorded: run it with -Xloggc:gc.log "
			  "-XX:+PrintGCDetails, and `pausewatch report gc.log`.");
		return;
	}
	int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (access("/tmp", W_OK) != 0 || inotify_add_watch(fd, "/tmp", IN_CREATE) < 0) {
		sink_note(sink, 0, "No JVM could be recorded: /tmp cannot be written or watched.");
		closep(&fd);
		return;
	}

	struct jvm_watch *watch = must_calloc(1, sizeof(*watch));
	*watch = (struct jvm_watch){
		{ &jvm_watch_type, NULL, true, NULL }, collector, fd, .prefix = jvm_log_prefix()
	};
	watch->output = must_format("/tmp/%s%%p.log", watch->prefix);
	collector_add_source(collector, &watch->source);
	collector_watch(collector, fd);

	CLEANUP_FREE char *option = must_format("-Xlog:" JVM_LOG_WHAT ":file=%s:" JVM_LOG_DECORATORS
						":" JVM_LOG_ROTATION,
						watch->output);
	add_option(command, option);
	if (command->sample_hz)
		add_agent(command, sink);
	environment_set(&command->environment, "PAUSEWATCH_JVM", "1");
}
