/* Reads the log of one running process as it grows, and puts its events on the timeline. */
#pragma once

#include "collect/timeline.h"
#include "logs/reader.h"

struct log_follower {
	struct timeline *timeline;
	struct process process;
	int64_t shift_ns; /* From the log's times to the timeline's. */
	int64_t run_count;
	struct log *log; /* NULL once it has ended. */
	bool saw_pause;
};

/* Takes over the process, which must have no id yet. The follower must not move afterwards. */
void log_follower_init(struct log_follower *follower, struct timeline *timeline,
		       const struct log_format *format, struct process process, int64_t shift_ns);
void log_follower_deinit(struct log_follower *follower);

/* Reads to the present end of the file. */
void log_follower_read(struct log_follower *follower, int fd);
void log_follower_checkpoint(struct log_follower *follower);
void log_follower_end(struct log_follower *follower, enum process_ending ending);
