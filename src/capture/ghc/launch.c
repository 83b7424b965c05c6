/* Records a GHC program through `-S`, the one statistics option that every such program takes. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "capture/ghc/link_info.h"
#include "capture/ghc/relay.h"
#include "capture/log_follower.h"
#include "capture/method.h"
#include "os/environment.h"
#include "os/procfs.h"

#define RELAY_PATIENCE_MS 200
#define TAKES_NO_OPTIONS "it is linked with -rtsopts=none or ignoreAll"

extern const struct log_format ghc_text_format;

struct ghc_start {
	int64_t pid, monotonic_ns;
	int64_t relay_error; /* An errno, or 0. */
};

struct ghc_log {
	struct feed feed;
	struct capture *capture;
	struct log_follower follower;
	struct relay_options relay;
	int reading_fd, pidfd;
	int relay_fd; /* It brings a struct ghc_start, and is closed when the relay ends. */
	char *title;
	struct command *command; /* For the child alone. */
	enum ghc_takes_options takes;
	const char *obstacle; /* Why the program is run as it is, or NULL. */
};

/* An argument is better, since the GHC programs that this one starts would inherit GHCRTS. */
static void ask_for_statistics(const struct ghc_log *log)
{
	if (log->takes != GHC_TAKES_ARGUMENTS) {
		environment_prepend(&log->command->environment, "GHCRTS", "-S", " ");
		return;
	}
	strings_insert(&log->command->words, 1, "+RTS");
	strings_insert(&log->command->words, 2, "-S");
	strings_insert(&log->command->words, 3, "-RTS");
}

/* Statistics are asked for only if the relay started, or they would go to the real stderr. */
static void enter_child(void *context)
{
	struct ghc_log *log = context;
	bool relayed = !log->obstacle && relay_start(&log->relay);
	int relay_error = relayed || log->obstacle ? 0 : errno ?: EAGAIN;
	struct ghc_start start = { getpid(), monotonic_ns(), relay_error };

	if (relayed && !log->relay.passes_statistics)
		ask_for_statistics(log);
	file_write_all(log->relay.recorder_fd, &start, sizeof(start));
}

static void begin(struct ghc_log *log)
{
	struct timeline *timeline = capture_timeline(log->capture);
	struct ghc_start start;

	if (read(log->relay_fd, &start, sizeof(start)) != sizeof(start))
		return;
	closep(&log->relay.recorder_fd);
	log->relay.recorder_fd = -1;

	struct process process = timeline_describe(timeline, (pid_t)start.pid, "ghc", "log");
	free((char *)process.title);
	process.title = TAKE(log->title);
	process.start_ns = process.end_ns = start.monotonic_ns - timeline->zero_ns;
	log_follower_init(&log->follower, timeline, &ghc_text_format, process, process.start_ns);
	log->feed.running = &log->follower.process;
	if (start.relay_error)
		log->obstacle = "the process that reads its standard error could not be started";
	log->pidfd = procfs_open_pidfd((pid_t)start.pid);
}

static void read_statistics(struct ghc_log *log)
{
	log_follower_read(&log->follower, log->reading_fd);
	log->relay.counters->read_bytes = lseek(log->reading_fd, 0, SEEK_CUR);
	fallocate(log->relay.statistics_fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
		  log->relay.counters->read_bytes);
	if (log->relay.counters->dropped_rows)
		log->follower.process.dropped_events = log->relay.counters->dropped_rows;
}

static const char *explain_silence(const struct ghc_log *log, enum process_ending ending)
{
	if (log->obstacle || log->relay.counters->saw_refusal)
		return log->obstacle ?: TAKES_NO_OPTIONS;
	if (ending == ENDING_DETACH)
		return "none had come when the recording ended";
	return "none came on its standard error. If it writes them to a file, `pausewatch report` "
	       "reads that";
}

static void end(struct ghc_log *log, enum process_ending ending)
{
	log->feed.running = NULL;
	read_statistics(log);
	log_follower_end(&log->follower, ending);
	if (!log->follower.run_count)
		sink_warn(log->follower.timeline->sink, log->follower.process.id, "no_statistics",
			  "Its runtime printed no statistics: %s.", explain_silence(log, ending));
	closep(&log->relay_fd);
	log->relay_fd = -1;
}

static void service(struct feed *feed)
{
	struct ghc_log *log = (struct ghc_log *)feed;

	if (log->title)
		begin(log);
	if (!feed->running)
		return;
	if (log->pidfd >= 0 && !procfs_has_ended(log->pidfd)) {
		log_follower_saw_alive(&log->follower);
		read_statistics(log);
		return;
	}
	log_follower_saw_exit(&log->follower);
	/* The relay ends with the program, unless a child keeps its stderr open. */
	poll(&(struct pollfd){ .fd = log->relay_fd, .events = POLLIN }, 1, RELAY_PATIENCE_MS);
	end(log, ENDING_EXIT);
}

static void checkpoint(struct feed *feed)
{
	log_follower_checkpoint(&((struct ghc_log *)feed)->follower);
}

/* The relay buffers two seconds of the fastest collections, which is longer than a sleep. */
static bool can_sleep(const struct feed *feed)
{
	return !((const struct ghc_log *)feed)->title;
}

static void detach(struct feed *feed)
{
	if (feed->running)
		end((struct ghc_log *)feed, ENDING_DETACH);
}

static void destroy(struct feed *feed)
{
	struct ghc_log *log = (struct ghc_log *)feed;

	log_follower_deinit(&log->follower);
	closep(&log->relay.statistics_fd);
	closep(&log->relay.recorder_fd);
	closep(&log->reading_fd);
	closep(&log->relay_fd);
	closep(&log->pidfd);
	munmap(log->relay.counters, sizeof(*log->relay.counters));
	free(log->title);
	free(log);
}

static const struct feed_type ghc_log_type = {
	.service = service,
	.checkpoint = checkpoint,
	.can_sleep = can_sleep,
	.detach = detach,
	.destroy = destroy,
};

/*
 * A static program holds the first text, and so does pausewatch itself. A dynamically linked
 * program imports the symbol hs_main.
 */
static bool is_program(const char *program)
{
	CLEANUP_FREE char *ours = realpath("/proc/self/exe", NULL);
	CLEANUP_FREE char *theirs = realpath(program, NULL);

	return !text_equal(ours, theirs) &&
	       (file_is_elf_with(program, "Ignoring GHCRTS", strlen("Ignoring GHCRTS")) ||
		file_is_elf_with(program, "\0hs_main", sizeof("\0hs_main")));
}

static bool is_statistics_option(const char *word)
{
	return word[0] == '-' && word[1] && strchr("sSt", word[1]);
}

static bool has_statistics_option(const char *text)
{
	CLEANUP_FREE char *options = must_strdup(text);

	for (char *rest = options; rest;)
		if (is_statistics_option(strsep(&rest, " \t")))
			return true;
	return false;
}

static bool asks_for_statistics(const struct command *command, const struct ghc_link_info *info)
{
	bool asks = has_statistics_option(info->built_in_options) ||
		    has_statistics_option(environment_get(&command->environment, "GHCRTS"));
	bool for_runtime = false;

	ARRAY_FOR_EACH(word, command->words) {
		asks |= for_runtime && is_statistics_option(*word);
		for_runtime =
			!strcmp(*word, "+RTS") || (for_runtime && !text_ends_with(*word, "-RTS"));
	}
	return asks;
}

static const char *find_obstacle(const char *program, const struct ghc_log *log)
{
	struct stat status;

	if (log->relay.passes_statistics)
		return NULL;
	if (log->takes == GHC_TAKES_NONE)
		return TAKES_NO_OPTIONS;
	if (stat(program, &status) == 0 &&
	    ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
	     (status.st_mode & S_ISGID && status.st_gid != getgid())))
		return "it is setuid or setgid, and would refuse to start if it were asked to";
	return NULL;
}

static struct error *instrument_program(struct capture *capture, struct command *command,
					const char *program)
{
	struct sink sink = capture_timeline(capture)->sink;
	struct ghc_link_info info = ghc_link_info_read(program);
	struct ghc_log *log = must_calloc(1, sizeof(*log));
	int ends[2] = { -1, -1 };
	bool piped = pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0;

	log->feed = (struct feed){ &ghc_log_type, NULL, true, NULL };
	log->capture = capture;
	log->command = command;
	log->takes = info.takes;
	log->title = text_shell_join(command->words.items);
	log->relay = (struct relay_options){
		.statistics_fd = memfd_create("ghc-statistics", MFD_CLOEXEC),
		.recorder_fd = ends[1],
		.counters = mmap(NULL, sizeof(struct relay_counters), PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0),
		.passes_statistics = asks_for_statistics(command, &info),
		.hides_refusal = !info.takes && !environment_get(&command->environment, "GHCRTS"),
	};
	log->obstacle = find_obstacle(program, log);
	log->relay_fd = ends[0];
	log->pidfd = -1;

	CLEANUP_FREE char *path = must_format("/proc/self/fd/%d", log->relay.statistics_fd);
	log->reading_fd = open(path, O_RDONLY | O_CLOEXEC);
	capture_add_feed(capture, &log->feed);
	if (!piped || log->reading_fd < 0 || log->relay.counters == MAP_FAILED) {
		sink_warn(sink, 0, "not_recorded", "The GHC program was not recorded: %s.",
			  strerror(errno));
		return NULL;
	}
	if (capture_request(capture)->sample_hz)
		sink_warn(sink, 0, "not_sampled",
			  "No lines were sampled: --lines works on CRuby and the JVM, and not on "
			  "GHC.");
	if (capture_request(capture)->allocations)
		sink_warn(sink, 0, "allocations_not_sampled",
			  "No allocations were sampled: --allocations works on CRuby and the JVM, "
			  "and not on GHC.");
	command->enter_child = enter_child;
	command->context = log;
	return NULL;
}

const struct capture_method ghc_capture = {
	.runtime = "ghc",
	.is_program = is_program,
	.instrument = instrument_program,
};
