/* Reads the log of one running process as it grows, and puts its events on the timeline. */
#pragma once

#include "capture/timeline.h"
#include "logs/reader.h"

struct log_follower {
	struct timeline *timeline;
	struct process process;
	int64_t shift_ns; /* From the log's times to the timeline's. */
	int64_t run_count;
	struct log *log; /* NULL once it has ended. */
	bool saw_pause;
	bool listening; /* The runtime writes the log. Until then, no figure is known. */
	int64_t capabilities; /* What the process gains once we are listening. */
	bool numbers_from_zero; /* The log began before collection 0. */
	int64_t highest_number; /* Of the collections so far; -1 if there is none. */
	int64_t gap_first, gap_last; /* The numbers that were skipped last. */
	int64_t skipped; /* In all such gaps. */
};

/* Takes over the process, which must have no id yet. The follower must not move afterwards. */
void log_follower_init(struct log_follower *follower, struct timeline *timeline,
		       const struct log_format *format, struct process process, int64_t shift_ns);
void log_follower_deinit(struct log_follower *follower);

/* Marks the log as being written. Reading any of it does that too. */
void log_follower_set_listening(struct log_follower *follower);

/*
 * Notes that the process is alive now. Its end will be the last such time or the last time in its
 * log, and not the time at which we notice the exit.
 */
void log_follower_saw_alive(struct log_follower *follower);
/* An exit wakes us. So if it comes during a planned sleep, now is the time of the exit. */
void log_follower_saw_exit(struct log_follower *follower);

/* Reads to the present end of the file. */
void log_follower_read(struct log_follower *follower, int fd);
void log_follower_checkpoint(struct log_follower *follower);
void log_follower_end(struct log_follower *follower, enum process_ending ending);
