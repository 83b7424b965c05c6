/* Records a GHC program through `-S`, the one statistics option that every such program takes. */
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "collect/environment.h"
#include "collect/ghc/relay.h"
#include "collect/instrument.h"
#include "collect/log_follower.h"
#include "collect/procfs.h"

#define RELAY_PATIENCE_MS 200

extern const struct log_format ghc_text_format;

struct ghc_start {
	int64_t pid, monotonic_ns;
};

struct ghc_log {
	struct source source;
	struct collector *collector;
	struct log_follower follower;
	struct relay_options relay;
	int reading_fd, relay_fd,
		pidfd; /* relay_fd brings the start, and ends when the relay does. */
	char *title;
};

static void enter_child(void *context)
{
	struct ghc_log *log = context;
	bool relayed = relay_start(&log->relay);
	struct ghc_start start = { getpid(), monotonic_ns() };

	/* Better no figures than rows on its real stderr. */
	if (!relayed && !log->relay.passes_statistics)
		_exit(126);
	file_write_all(log->relay.recorder_fd, &start, sizeof(start));
}

static void begin(struct ghc_log *log)
{
	struct timeline *timeline = collector_timeline(log->collector);
	struct ghc_start start;

	if (read(log->relay_fd, &start, sizeof(start)) != sizeof(start))
		return;
	closep(&log->relay.recorder_fd);
	log->relay.recorder_fd = -1;

	struct process process = timeline_describe(timeline, (pid_t)start.pid, "ghc", "log");
	free((char *)process.title);
	process.title = TAKE(log->title);
	process.start_ns = start.monotonic_ns - timeline->zero_ns;
	log_follower_init(&log->follower, timeline, &ghc_text_format, process, process.start_ns);
	log->source.running = &log->follower.process;
	log->pidfd = procfs_open_pidfd((pid_t)start.pid);
}

static void read_statistics(struct ghc_log *log)
{
	log_follower_read(&log->follower, log->reading_fd);
	fallocate(log->relay.statistics_fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
		  lseek(log->reading_fd, 0, SEEK_CUR));
}

static void end(struct ghc_log *log, enum process_ending ending)
{
	log->source.running = NULL;
	read_statistics(log);
	if (!log->follower.run_count)
		sink_note(
			log->follower.timeline->sink, log->follower.process.id,
			"Its runtime printed no statistics. It may be linked with -rtsopts=none or "
			"ignore, or write them to a file, which `pausewatch report` reads.");
	log_follower_end(&log->follower, ending);
	closep(&log->relay_fd);
	log->relay_fd = -1;
}

static void service(struct source *source)
{
	struct ghc_log *log = (struct ghc_log *)source;

	if (log->title)
		begin(log);
	if (!source->running)
		return;
	if (log->pidfd >= 0 && !procfs_has_ended(log->pidfd)) {
		read_statistics(log);
		return;
	}
	/* The relay ends with the program, unless a child keeps its stderr open. */
	poll(&(struct pollfd){ .fd = log->relay_fd, .events = POLLIN }, 1, RELAY_PATIENCE_MS);
	end(log, ENDING_EXIT);
}

static void checkpoint(struct source *source)
{
	log_follower_checkpoint(&((struct ghc_log *)source)->follower);
}

static void detach(struct source *source)
{
	if (source->running)
		end((struct ghc_log *)source, ENDING_DETACH);
}

static void destroy(struct source *source)
{
	struct ghc_log *log = (struct ghc_log *)source;

	log_follower_deinit(&log->follower);
	closep(&log->relay.statistics_fd);
	closep(&log->relay.recorder_fd);
	closep(&log->reading_fd);
	closep(&log->relay_fd);
	closep(&log->pidfd);
	free(log->title);
	free(log);
}

static const struct source_type ghc_log_type = {
	.service = service,
	.checkpoint = checkpoint,
	.detach = detach,
	.destroy = destroy,
};

/* The first text is in GHC's runtime, and in us. A dynamic program imports the second. */
bool ghc_built(const char *program)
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

static bool asks_for_statistics(const struct command *command)
{
	CLEANUP_FREE char *options = must_strdup(environment_get(&command->environment, "GHCRTS"));
	bool asks = false, for_runtime = false;

	for (char *rest = options; rest;)
		asks |= is_statistics_option(strsep(&rest, " \t"));
	ARRAY_FOR_EACH(word, command->words) {
		asks |= for_runtime && is_statistics_option(*word);
		for_runtime =
			!strcmp(*word, "+RTS") || (for_runtime && !text_ends_with(*word, "-RTS"));
	}
	return asks;
}

struct error *ghc_instrument(struct collector *collector, struct command *command)
{
	struct ghc_log *log = must_calloc(1, sizeof(*log));
	int ends[2] = { -1, -1 };
	bool piped = pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0;

	log->source = (struct source){ &ghc_log_type, NULL, true, NULL };
	log->collector = collector;
	log->title = text_shell_join(command->words.items);
	log->relay = (struct relay_options){ file_open_scratch(), ends[1],
					     asks_for_statistics(command) };
	log->relay_fd = ends[0];
	log->pidfd = -1;

	CLEANUP_FREE char *path = must_format("/proc/self/fd/%d", log->relay.statistics_fd);
	log->reading_fd = open(path, O_RDONLY | O_CLOEXEC);
	collector_add_source(collector, &log->source);
	if (!piped || log->reading_fd < 0)
		return error_from_errno("cannot make a file in %s", file_scratch_directory());
	if (!log->relay.passes_statistics)
		environment_prepend(&command->environment, "GHCRTS", "-S", " ");
	command->enter_child = enter_child;
	command->context = log;
	return NULL;
}
