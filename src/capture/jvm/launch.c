/* Makes every JVM that a command starts write a log for us, and follows each as it appears. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/text.h"
#include "capture/jvm/agent.h"
#include "capture/jvm/gc_log.h"
#include "capture/jvm/launcher.h"
#include "capture/jvm/method.h"
#include "capture/jvm/options.h"
#include "capture/jvm/title.h"
#include "os/environment.h"

struct jvm_watch {
	struct feed feed;
	struct capture *capture;
	int fd;
	char *prefix, *output;
	char *title; /* For a JVM that is gone before we see it; NULL if that is not known. */
	struct strings added; /* Our options. */
	struct strings followed; /* The logs that exist now. A rotation creates each again. */
	struct error *agent_failure; /* Why no JVM can be given the agent that was asked for. */
	bool loads_agent_late; /* Over the attach socket, once a JVM runs. */
	bool detached;
};

static void take_file(struct jvm_watch *watch, const char *name, bool deleted)
{
	if (!text_starts_with(name, watch->prefix) || !text_ends_with(name, ".log"))
		return;

	struct strings *followed = &watch->followed;
	size_t index = strings_find(followed, name);
	if (deleted && index < followed->count) {
		free(followed->items[index]);
		followed->items[index] = followed->items[--followed->count];
		followed->items[followed->count] = NULL;
		return;
	}
	if (deleted || index < followed->count)
		return;
	strings_add(followed, name);

	pid_t pid = (pid_t)strtol(name + strlen(watch->prefix), NULL, 10);
	if (watch->detached) {
		jvm_log_delete_after_exit(watch->capture, pid, name);
		return;
	}

	CLEANUP_FREE char *title = jvm_title(pid, &watch->added);
	struct jvm_log_origin origin = { pid, name, watch->output, title ?: watch->title, true };
	int64_t process = jvm_log_follow(watch->capture, &origin);
	if (watch->agent_failure)
		sink_warn(capture_timeline(watch->capture)->sink, process, "not_sampled",
			  "Its lines were not sampled: %s.", watch->agent_failure->message);
	else if (watch->loads_agent_late)
		jvm_agent_load_once_started(watch->capture, pid, process);
}

/* The kernel's queue of events was full, as it can be after we were stopped. */
static void search_folder(struct jvm_watch *watch)
{
	DIR *folder = opendir("/tmp");

	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));)
		take_file(watch, entry->d_name, false);
	closedir(folder);
}

static void service(struct feed *feed)
{
	struct jvm_watch *watch = (struct jvm_watch *)feed;
	_Alignas(struct inotify_event) char events[4096];
	ssize_t size;

	while ((size = read(watch->fd, events, sizeof(events))) > 0) {
		const struct inotify_event *event;

		for (const char *at = events; at < events + size;
		     at += sizeof(*event) + event->len) {
			event = (const struct inotify_event *)at;
			if (event->mask & IN_Q_OVERFLOW)
				search_folder(watch);
			else if (event->len)
				take_file(watch, event->name, event->mask & IN_DELETE);
		}
	}
}

static void detach(struct feed *feed)
{
	((struct jvm_watch *)feed)->detached = true;
}

static void destroy(struct feed *feed)
{
	struct jvm_watch *watch = (struct jvm_watch *)feed;

	closep(&watch->fd);
	strings_clear(&watch->added);
	strings_clear(&watch->followed);
	error_free(watch->agent_failure);
	free(watch->prefix);
	free(watch->output);
	free(watch->title);
	free(watch);
}

static const struct feed_type jvm_watch_type = {
	.service = service,
	.can_sleep = feed_can_always_sleep,
	.detach = detach,
	.destroy = destroy,
};

static struct jvm_watch *watch_for_logs(struct capture *capture)
{
	int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);

	if (access("/tmp", W_OK) != 0 || inotify_add_watch(fd, "/tmp", IN_CREATE | IN_DELETE) < 0) {
		closep(&fd);
		return NULL;
	}

	struct jvm_watch *watch = must_calloc(1, sizeof(*watch));
	*watch = (struct jvm_watch){
		{ &jvm_watch_type, NULL, true, NULL }, capture, fd, .prefix = jvm_log_prefix()
	};
	watch->output = must_format("/tmp/%s%%p.log", watch->prefix);
	capture_add_feed(capture, &watch->feed);
	capture_watch(capture, fd);
	return watch;
}

/* For JDK_JAVA_OPTIONS the JVM prints "Picked up", so that is the last resort. */
static void add_option(struct jvm_watch *watch, struct command *command,
		       enum jvm_launcher_type type, size_t index, const char *option)
{
	CLEANUP_FREE char *passed_on = must_format("-J%s", option);

	strings_add(&watch->added, type == LAUNCHER_JDK_TOOL ? passed_on : option);
	if (type == LAUNCHER_UNKNOWN)
		environment_prepend(&command->environment, "JDK_JAVA_OPTIONS", option, " ");
	else if (type == LAUNCHER_JRUBY_SCRIPT)
		environment_prepend(&command->environment, "JRUBY_OPTS", passed_on, " ");
	else
		strings_insert(&command->words, index, type == LAUNCHER_JAVA ? option : passed_on);
}

/*
 * A JVM that cannot take -agentpath does not start, so it gets that only if we know all its
 * options. Scripts add their own: JRuby's asks for an archive of classes.
 */
static void add_agent(struct jvm_watch *watch, struct command *command,
		      const struct jvm_launcher *launcher, const struct jvm_options *options)
{
	CLEANUP_FREE char *path = NULL;

	enum jvm_launcher_type type = launcher->type;
	size_t index = launcher->first_argument;

	/* The note waits until a JVM appears, since most commands start none. */
	watch->agent_failure = jvm_agent_publish(&path);
	if (watch->agent_failure)
		return;
	if ((type == LAUNCHER_JAVA || type == LAUNCHER_JDK_TOOL) && launcher->can_link_agent &&
	    !jvm_options_may_archive(options) && !strchr(path, '=')) {
		/* The agent finds us through the environment, which other users cannot read. */
		CLEANUP_FREE char *option = must_format("-agentpath:%s", path);

		add_option(watch, command, type, index, option);
	} else {
		/* With these the JVM needs no signal, and prints no warning. */
		add_option(watch, command, type, index, "-XX:+StartAttachListener");
		add_option(watch, command, type, index, "-XX:+EnableDynamicAgentLoading");
		watch->loads_agent_late = true;
	}
}

struct error *jvm_instrument(struct capture *capture, struct command *command, const char *)
{
	struct sink sink = capture_timeline(capture)->sink;
	struct jvm_launcher launcher = jvm_launcher_find(command);

	if (launcher.refusal) {
		sink_warn(sink, 0, "not_recorded", "%s", launcher.refusal);
		return NULL;
	}

	CLEANUP_FREE char *rotation = jvm_log_rotation(getpid());
	struct jvm_watch *watch = rotation ? watch_for_logs(capture) : NULL;
	if (!watch) {
		sink_warn(sink, 0, "not_recorded", "No JVM could be recorded: %s.",
			  rotation ? "/tmp cannot be written or watched" : JVM_LOG_NO_ROOM);
		return NULL;
	}

	CLEANUP(jvm_options_deinit)
	struct jvm_options options =
		jvm_options_read(&command->words, launcher.first_argument,
				 launcher.type == LAUNCHER_JAVA ? "" : "-J", &command->environment,
				 (struct jvm_folders){ "", "." });
	CLEANUP_FREE char *log =
		must_format("-Xlog:" JVM_LOG_WHAT ":file=%s:" JVM_LOG_DECORATORS ":%s",
			    watch->output, rotation);

	if (launcher.type != LAUNCHER_UNKNOWN && launcher.type != LAUNCHER_JRUBY_SCRIPT)
		watch->title = text_shell_join(command->words.items + launcher.first_argument - 1);
	add_option(watch, command, launcher.type, options.log_index, log);
	if (request_needs_stacks(capture_request(capture)))
		add_agent(watch, command, &launcher, &options);
	environment_set(&command->environment, "PAUSEWATCH_JVM", "1");
	return NULL;
}
