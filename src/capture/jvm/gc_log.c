#include "capture/jvm/gc_log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "capture/jvm/control.h"
#include "capture/log_follower.h"
#include "os/procfs.h"
#include "runtimes/runtime.h"

#define LARGEST_FILE (UINT64_C(16) << 20)
#define SMALLEST_FILE (UINT64_C(64) << 10)
/* The JVM also closes the file for a moment when it rotates it, and just before it exits. */
#define CLOSED_PATIENCE_NS NS_PER_S

extern const struct log_format jvm_unified_format;

struct jvm_log {
	struct feed feed;
	struct log_follower follower;
	pid_t pid;
	int pidfd, folder, fd;
	int jvm_fd; /* The JVM's descriptor for the file, or -1 if we have not seen one. */
	int64_t closed_since_ns; /* 0 while the JVM has the file open. */
	char *name, *rotated_name, *output;
	uid_t owner;
	bool deleted, has_large_files;
};

char *jvm_log_prefix(void)
{
	uint64_t secret = (uint64_t)monotonic_ns();

	TEMP_FAILURE_RETRY(getrandom(&secret, sizeof(secret), 0));
	return must_format("pausewatch-%016" PRIx64 "-", secret);
}

/* The log must fit, since a JVM that cannot write it prints errors among the program's output. */
static uint64_t room_for_a_file(pid_t pid)
{
	CLEANUP_FREE char *folder = jvm_temporary_path(pid, "");
	uint64_t bytes = LARGEST_FILE;
	struct statvfs disk;
	struct rlimit limit;

	if (statvfs(folder, &disk) == 0 && disk.f_blocks &&
	    disk.f_bavail * disk.f_frsize / 4 < bytes)
		bytes = disk.f_bavail * disk.f_frsize / 4;
	if (prlimit(pid, RLIMIT_FSIZE, NULL, &limit) == 0 && limit.rlim_cur / 2 < bytes)
		bytes = limit.rlim_cur / 2;
	return bytes;
}

char *jvm_log_rotation(pid_t pid)
{
	uint64_t bytes = room_for_a_file(pid);

	return bytes < SMALLEST_FILE
		       ? NULL
		       : must_format("filecount=1,filesize=%" PRIu64 "K", bytes >> 10);
}

/* Anyone can put a file there; only one of the JVM's own user is its log. */
static int open_log(const struct jvm_log *log, const char *name)
{
	int fd = openat(log->folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
	    status.st_uid == log->owner)
		return fd;
	closep(&fd);
	return -1;
}

static bool is_same_file(int a, int b)
{
	struct stat first, second;

	return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_ino == second.st_ino;
}

static void go_on_with(struct jvm_log *log, int fd)
{
	closep(&log->fd);
	log->fd = fd;
	log_follower_read(&log->follower, fd);
}

/* If we fell behind, the rotated file is newer than the one that we have open. */
static void read_across_rotation(struct jvm_log *log)
{
	int newest = open_log(log, log->name);
	bool has_rotated = newest >= 0 && !is_same_file(newest, log->fd);
	int rotated = has_rotated ? open_log(log, log->rotated_name) : -1;

	if (log->fd >= 0)
		log_follower_read(&log->follower, log->fd);
	if (rotated >= 0 && !is_same_file(rotated, log->fd) && !is_same_file(rotated, newest))
		go_on_with(log, rotated);
	else
		closep(&rotated);
	if (has_rotated)
		go_on_with(log, newest);
	else
		closep(&newest);
}

static bool has_exited(const struct jvm_log *log)
{
	return log->pidfd < 0 || procfs_has_ended(log->pidfd);
}

/* Call it only once the JVM has stopped logging, or it complains on stderr at the next rotation. */
static void delete_files(struct jvm_log *log)
{
	unlinkat(log->folder, log->name, 0);
	unlinkat(log->folder, log->rotated_name, 0);
	log->deleted = true;
}

static void stop_reading(struct jvm_log *log, enum process_ending ending)
{
	struct log_follower *follower = &log->follower;

	log->feed.running = NULL;
	read_across_rotation(log);
	if (!follower->listening)
		sink_warn(
			follower->timeline->sink, follower->process.id, "empty_log",
			"The GC log stayed empty, so nothing was measured. That happens if a JVM "
			"fails to start, or if a script or a variable gives it -Xlog:disable; for "
			"the latter, attach with -p.");
	log_follower_end(follower, ending);
	closep(&log->fd);
	log->fd = -1;
}

/*
 * `jcmd PID VM.log disable` turns our log off too. After that, an empty log does not mean that
 * there were no collections.
 */
static void check_still_open(struct jvm_log *log)
{
	struct log_follower *follower = &log->follower;

	if (procfs_has_open(log->pid, log->name, &log->jvm_fd)) {
		log->closed_since_ns = 0;
		log_follower_saw_alive(follower);
	} else if (!log->closed_since_ns) {
		log->closed_since_ns = monotonic_ns();
	} else if (monotonic_ns() - log->closed_since_ns > CLOSED_PATIENCE_NS) {
		if (follower->listening)
			sink_warn(follower->timeline->sink, follower->process.id, "log_closed",
				  "The JVM closed pausewatch's GC log and ran on, so its figures "
				  "end there.");
		stop_reading(log, ENDING_DETACH);
	}
}

static void service(struct feed *feed)
{
	struct jvm_log *log = (struct jvm_log *)feed;

	if (log->deleted)
		return;
	if (has_exited(log)) {
		if (feed->running && !log->closed_since_ns)
			log_follower_saw_exit(&log->follower);
		if (feed->running)
			stop_reading(log, ENDING_EXIT);
		delete_files(log);
	} else if (feed->running) {
		read_across_rotation(log);
		check_still_open(log);
	}
}

static void checkpoint(struct feed *feed)
{
	log_follower_checkpoint(&((struct jvm_log *)feed)->follower);
}

/* A JVM takes several seconds to fill a large file. */
static bool can_sleep(const struct feed *feed)
{
	const struct jvm_log *log = (const struct jvm_log *)feed;

	return !feed->running || (log->has_large_files && !log->closed_since_ns);
}

static void detach(struct feed *feed)
{
	struct jvm_log *log = (struct jvm_log *)feed;

	service(feed);
	if (!feed->running)
		return;

	CLEANUP_FREE char *off = must_format("VM.log output=%s what=all=off", log->output);
	CLEANUP(error_freep) struct error *err = jvm_run_silent_command(log->pid, log->pidfd, off);
	if (err && !has_exited(log))
		sink_warn(log->follower.timeline->sink, log->follower.process.id, "log_left_on",
			  "The GC log /tmp/%s could not be turned off: %s. It stays within 32 MB.",
			  log->name, err->message);
	stop_reading(log, ENDING_DETACH);
	if (!err)
		delete_files(log);
}

static bool is_finished(const struct feed *feed)
{
	return ((const struct jvm_log *)feed)->deleted;
}

static void destroy(struct feed *feed)
{
	struct jvm_log *log = (struct jvm_log *)feed;

	detach(feed);
	log_follower_deinit(&log->follower);
	closep(&log->folder);
	closep(&log->pidfd);
	free(log->name);
	free(log->rotated_name);
	free(log->output);
	free(log);
}

static const struct feed_type jvm_log_type = {
	.service = service,
	.checkpoint = checkpoint,
	.can_sleep = can_sleep,
	.detach = detach,
	.is_finished = is_finished,
	.destroy = destroy,
};

static struct jvm_log *add_log(struct capture *capture, pid_t pid, const char *name)
{
	struct jvm_log *log = must_calloc(1, sizeof(*log));
	CLEANUP_FREE char *folder = jvm_temporary_path(pid, "");
	long owner = procfs_status(pid, "Uid");

	log->feed = (struct feed){ &jvm_log_type, NULL, true, NULL };
	log->pid = pid;
	log->pidfd = procfs_open_pidfd(pid);
	log->name = must_strdup(name);
	log->rotated_name = must_format("%s.0", name);
	log->owner = owner < 0 ? geteuid() : (uid_t)owner;
	log->fd = log->jvm_fd = -1;
	log->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (log->folder < 0)
		log->folder = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
	capture_add_feed(capture, &log->feed);
	capture_watch(capture, log->pidfd);
	return log;
}

void jvm_log_delete_after_exit(struct capture *capture, pid_t pid, const char *name)
{
	add_log(capture, pid, name);
}

int64_t jvm_log_follow(struct capture *capture, const struct jvm_log_origin *origin)
{
	struct timeline *timeline = capture_timeline(capture);
	struct process process = timeline_describe(timeline, origin->pid, "jvm", "log");
	struct jvm_log *log = add_log(capture, origin->pid, origin->name);

	free((char *)process.title);
	process.title = must_strdup(origin->title);
	log->output = must_strdup(origin->output);
	log->has_large_files = room_for_a_file(origin->pid) == LARGEST_FILE;
	log_follower_init(&log->follower, timeline, &jvm_unified_format, process,
			  -timeline->zero_ns);
	log->follower.capabilities = runtime_named("jvm")->capabilities;
	log->follower.numbers_from_zero = origin->from_start;
	if (!origin->from_start)
		log_follower_set_listening(&log->follower);
	log->feed.running = &log->follower.process;
	return log->follower.process.id;
}
