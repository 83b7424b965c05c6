#include "collect/jvm/gc_log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collect/jvm/agent.h"
#include "collect/jvm/control.h"
#include "collect/log_follower.h"
#include "collect/procfs.h"

extern const struct log_format jvm_unified_format;

struct jvm_log {
	struct source source;
	struct log_follower follower;
	pid_t pid;
	int pidfd, folder, fd;
	char *name, *output;
	uid_t owner;
};

char *jvm_log_prefix(void)
{
	uint64_t secret = (uint64_t)monotonic_ns();

	TEMP_FAILURE_RETRY(getrandom(&secret, sizeof(secret), 0));
	return must_format("pausewatch-%016" PRIx64 "-", secret);
}

/* Anyone can put a file there; only one of the JVM's own user is its log. */
static int open_log(const struct jvm_log *log, struct stat *status)
{
	int fd = openat(log->folder, log->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0 && fstat(fd, status) == 0 && S_ISREG(status->st_mode) &&
	    status->st_uid == log->owner)
		return fd;
	closep(&fd);
	return -1;
}

static void read_across_rotation(struct jvm_log *log)
{
	struct stat newest, open_now;
	CLEANUP_CLOSE int fd = open_log(log, &newest);

	if (log->fd >= 0)
		log_follower_read(&log->follower, log->fd);
	if (fd < 0 || (fstat(log->fd, &open_now) == 0 && open_now.st_ino == newest.st_ino))
		return;
	closep(&log->fd);
	log->fd = fd;
	fd = -1;
	log_follower_read(&log->follower, log->fd);
}

static void end(struct jvm_log *log, enum process_ending ending)
{
	CLEANUP_FREE char *off = must_format("VM.log output=%s what=all=off", log->output);
	CLEANUP_FREE char *rotated = must_format("%s.0", log->name);
	CLEANUP(error_freep) struct error *err = NULL;

	if (!log->source.running)
		return;
	log->source.running = NULL;
	if (ending == ENDING_DETACH && (err = jvm_run_silent_command(log->pid, log->pidfd, off)) &&
	    !procfs_has_ended(log->pidfd))
		sink_note(log->follower.timeline->sink, log->follower.process.id,
			  "Our log is still on (%s); `jcmd %d %s` turns it off.", err->message,
			  log->pid, off);
	read_across_rotation(log);
	log_follower_end(&log->follower, ending);
	unlinkat(log->folder, log->name, 0);
	unlinkat(log->folder, rotated, 0);
	closep(&log->fd);
	closep(&log->folder);
	closep(&log->pidfd);
}

static void service(struct source *source)
{
	struct jvm_log *log = (struct jvm_log *)source;

	if (source->running && (log->pidfd < 0 || procfs_has_ended(log->pidfd)))
		end(log, ENDING_EXIT);
	if (source->running)
		read_across_rotation(log);
}

static void checkpoint(struct source *source)
{
	log_follower_checkpoint(&((struct jvm_log *)source)->follower);
}

static void detach(struct source *source)
{
	service(source);
	end((struct jvm_log *)source, ENDING_DETACH);
}

static void destroy(struct source *source)
{
	struct jvm_log *log = (struct jvm_log *)source;

	detach(source);
	log_follower_deinit(&log->follower);
	free(log->name);
	free(log->output);
	free(log);
}

static const struct source_type jvm_log_type = {
	.service = service,
	.checkpoint = checkpoint,
	.detach = detach,
	.destroy = destroy,
};

void jvm_log_follow(struct collector *collector, pid_t pid, const char *name, const char *output)
{
	struct timeline *timeline = collector_timeline(collector);
	struct process process = timeline_describe(timeline, pid, "jvm", "log");
	struct jvm_log *log = must_calloc(1, sizeof(*log));
	CLEANUP_FREE char *folder = jvm_temporary_path(pid, "");
	long owner = procfs_status(pid, "Uid");

	log->pid = pid;
	log->pidfd = procfs_open_pidfd(pid);
	log->name = must_strdup(name);
	log->output = must_strdup(output);
	log->owner = owner < 0 ? geteuid() : (uid_t)owner;
	log->fd = -1;
	log->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (log->folder < 0)
		log->folder = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
	process.sight = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS;
	log_follower_init(&log->follower, timeline, &jvm_unified_format, process,
			  -timeline->zero_ns);
	log->source = (struct source){ &jvm_log_type, &log->follower.process, true, NULL };
	collector_add_source(collector, &log->source);
	collector_watch(collector, log->pidfd);
}

struct error *jvm_attach(struct collector *collector, struct remote *remote,
			 const struct attach_options *options)
{
	CLEANUP_FREE char *prefix = jvm_log_prefix();
	CLEANUP_FREE char *name = must_format("%s%d.log", prefix, remote->pid);
	CLEANUP_FREE char *output = must_format("/tmp/%s", name);
	CLEANUP_FREE char *on =
		must_format("VM.log output=%s output_options=\"" JVM_LOG_ROTATION
			    "\" what=" JVM_LOG_WHAT " decorators=" JVM_LOG_DECORATORS,
			    output);
	struct error *err = jvm_run_silent_command(remote->pid, remote->pidfd, on);

	if (err)
		return error_advise(err, "attaching needs JDK 9 or later");
	jvm_log_follow(collector, remote->pid, name, output);
	return options->sample_hz ? jvm_agent_load(collector, remote, options->sample_hz) : NULL;
}
