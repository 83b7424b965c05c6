#include "capture/jvm/agent.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "capture/agent_libc.h"
#include "capture/jvm/control.h"
#include "capture/resources.h"
#include "os/procfs.h"
#include "wire/jvm_agent.h"

#define MOST_COPIES 4
#define START_PATIENCE_NS (2 * NS_PER_S)

struct late_load {
	struct feed feed;
	struct capture *capture;
	struct remote remote;
	int64_t process, socket_seen_ns;
	bool finished;
};

struct error *jvm_agent_check_support(void)
{
#ifdef __x86_64__
	return NULL;
#else
	return error_new("the agent that samples a JVM runs only on x86-64; leave out --lines and "
			 "--allocations");
#endif
}

struct error *jvm_agent_publish(char **path)
{
	CLEANUP_FREE char *directory = NULL;
	struct error *err =
		jvm_agent_check_support()
			?: resource_publish((const char *[]){ JVM_AGENT_FILE, NULL }, &directory);

	if (!err)
		*path = must_format("%s/" JVM_AGENT_FILE, directory);
	return err;
}

static struct error *explain_reply(const char *reply)
{
	static const char prefix[] = "return code: ";

	if (!text_starts_with(reply, prefix))
		return error_new("the JVM refused: %s", reply);
	switch (strtol(reply + strlen(prefix), NULL, 10)) {
	case JVM_AGENT_STARTED:
		return NULL;
	case JVM_AGENT_BUSY:
		return error_coded(EBUSY,
				   error_new("%d other pausewatch processes are sampling it; "
					     "stop one of them first",
					     MOST_COPIES));
	case JVM_AGENT_NO_RECORDER:
		return error_new("the agent cannot connect to the recorder; run pausewatch in the "
				 "JVM's container");
	default:
		return error_new("this JVM cannot be sampled; leave out --lines and --allocations");
	}
}

/* As in "-XX:+NAME" or "-XX:NAME=VALUE", without the "-XX:". Empty for a flag that it lacks. */
static char *read_flag(const struct remote *remote, const char *name)
{
	CLEANUP_FREE char *reply = NULL;

	error_free(jvm_request(remote->pid, remote->pidfd, (const char *[4]){ "printflag", name },
			       &reply));
	if (!reply || !text_starts_with(reply, "-XX:"))
		return must_strdup("");
	*strchrnul(reply, '\n') = '\0';
	return must_strdup(reply + strlen("-XX:"));
}

static bool has_value(const char *flag)
{
	return strchr(flag, '=') && !text_ends_with(flag, "=") && !text_ends_with(flag, "=''");
}

/* A JVM that archives its classes at exit crashes then, if the agent has retransformed some. */
static bool will_archive(const struct remote *remote)
{
	CLEANUP_FREE char *at_exit = read_flag(remote, "ArchiveClassesAtExit");
	CLEANUP_FREE char *on_request = read_flag(remote, "RecordDynamicDumpInfo");
	CLEANUP_FREE char *ahead_of_time = read_flag(remote, "AOTMode");
	CLEANUP_FREE char *if_stale = read_flag(remote, "AutoCreateSharedArchive");
	CLEANUP_FREE char *archive = read_flag(remote, "SharedArchiveFile");

	if (has_value(at_exit) || *on_request == '+' || strstr(ahead_of_time, "record"))
		return true;
	if (*if_stale != '+' || !has_value(archive))
		return false;

	/* An archive that it has mapped is not stale. */
	const char *name = (strrchr(archive, '/') ?: strchr(archive, '=')) + 1;
	return !remote_mapping_named(remote, name);
}

/* A field that is 0 is left out, since an agent from an earlier attach may not know its name. */
static char *agent_options(const struct capture *capture, const struct remote *remote)
{
	CLEANUP_FREE char *text = must_format("recorder=%s", capture_address(capture));

	for (const struct request_field *field = request_fields; field->option; field++) {
		uint32_t value = request_get(capture_request(capture), field);

		if (value) {
			CLEANUP_FREE char *before = text;

			text = must_format("%s,%s=%u", before, field->option, value);
		}
	}
	return must_format("%s,retry=%.3s%s", text, getenv(JVM_RETRY_VARIABLE) ?: "on",
			   will_archive(remote) ? ",recompile=off" : "");
}

static struct error *load_file(const struct remote *remote, const char *path, const char *options)
{
	CLEANUP_FREE char *reply = NULL;
	struct error *err = jvm_request(remote->pid, remote->pidfd,
					(const char *[4]){ "load", path, "true", options }, &reply);

	return err ?: explain_reply(reply);
}

/* Adds the path of a copy that is not in the list. */
static struct error *add_new_copy(struct strings *copies)
{
	char *path = NULL;
	struct error *err = jvm_agent_publish(&path);

	for (unsigned copy = 1; !err && strings_find(copies, path) < copies->count; copy++) {
		CLEANUP_FREE char *directory = NULL;

		free(TAKE(path));
		err = resource_publish_copy((const char *[]){ JVM_AGENT_FILE, NULL }, copy,
					    &directory);
		path = err ? NULL : must_format("%s/" JVM_AGENT_FILE, directory);
	}
	if (!err)
		strings_take(copies, path);
	return err;
}

/* A copy of the agent serves one recorder at a time. If all are busy, the JVM gets another. */
struct error *jvm_agent_load(struct capture *capture, const struct remote *remote)
{
	CLEANUP(strings_clear) struct strings copies = { 0 };
	struct error *err = agent_libc_check(remote);

	if (err)
		return error_advise(err, "leave out --lines and --allocations");

	CLEANUP_FREE char *options = agent_options(capture, remote);
	ARRAY_FOR_EACH(mapping, remote->mappings)
		if (text_ends_with(mapping->path, "/" JVM_AGENT_FILE) &&
		    strings_find(&copies, mapping->path) == copies.count)
			strings_add(&copies, mapping->path);
	for (size_t i = 0; i < MOST_COPIES && (!i || (err && err->code == EBUSY)); i++) {
		error_free(err);
		err = i == copies.count ? add_new_copy(&copies) : NULL;
		if (i < copies.count)
			err = load_file(remote, copies.items[i], options);
	}
	return error_wrap(err, "cannot load the agent");
}

/*
 * The attach socket opens before the JVM is ready to load an agent. The notification thread starts
 * after that point. Before JDK 14 there is no such thread, so we wait a fixed time.
 */
static bool has_started(struct late_load *load)
{
	if (!jvm_has_socket(load->remote.pid))
		return false;
	load->socket_seen_ns = load->socket_seen_ns ?: monotonic_ns();
	return jvm_has_thread(load->remote.pid, "Notification Thread") ||
	       monotonic_ns() - load->socket_seen_ns > START_PATIENCE_NS;
}

static struct error *load_now(struct late_load *load)
{
	CLEANUP(jvm_options_deinit) struct jvm_options options = jvm_options_of(load->remote.pid);

	if (jvm_options_mention(&options, "-Xshare:dump") ||
	    jvm_options_mention(&options, "AOTMode=create"))
		return error_new("it only writes an archive of classes");
	return remote_read_mappings(&load->remote) ?: jvm_agent_load(load->capture, &load->remote);
}

static void give_up(struct late_load *load, const char *reason)
{
	if (!load->finished)
		sink_warn(capture_timeline(load->capture)->sink, load->process, "not_sampled",
			  "Its lines were not sampled: %s.", reason);
	load->finished = true;
}

static bool has_ended(const struct late_load *load)
{
	return load->remote.pidfd < 0 || procfs_has_ended(load->remote.pidfd);
}

static void service(struct feed *feed)
{
	struct late_load *load = (struct late_load *)feed;

	if (load->finished)
		return;
	if (has_ended(load)) {
		give_up(load, "it ended before the agent could be loaded over its attach socket");
	} else if (has_started(load)) {
		CLEANUP(error_freep) struct error *err = load_now(load);

		if (err)
			give_up(load, err->message);
		load->finished = true;
	} else if (!load->socket_seen_ns && jvm_forbids_attaching(load->remote.pid)) {
		give_up(load,
			"it has -XX:+DisableAttachMechanism, so the agent could not be loaded");
	}
}

static void detach(struct feed *feed)
{
	give_up((struct late_load *)feed, "the recording ended before the agent was loaded");
}

static bool is_finished(const struct feed *feed)
{
	return ((const struct late_load *)feed)->finished;
}

static void destroy(struct feed *feed)
{
	remote_deinit(&((struct late_load *)feed)->remote);
	free(feed);
}

static const struct feed_type late_load_type = {
	.service = service,
	.detach = detach,
	.is_finished = is_finished,
	.destroy = destroy,
};

void jvm_agent_load_once_started(struct capture *capture, pid_t pid, int64_t process)
{
	struct late_load *load = must_calloc(1, sizeof(*load));

	*load = (struct late_load){ .feed = { &late_load_type, NULL, true, NULL },
				    .capture = capture,
				    .process = process };
	error_free(remote_init(&load->remote, pid));
	capture_add_feed(capture, &load->feed);
}
