/*
 * How a snapshot of a Ruby's heap is asked for and delivered. The agent connects to the recorder's
 * socket three times. The program makes the first connection, and sends news of the fork. The child
 * makes the second, its lifeline, for its own news; and the third for heap_records.h.
 */
#pragma once

#include <stdint.h>

#define HEAP_MESSAGE_SIZE 65536

struct heap_request {
	char socket_name[64]; /* Abstract, without its leading NUL. */
	uint32_t recorder_uid, seconds;
};

enum heap_news_type {
	/* From the program. */
	HEAP_NEWS_FORKED = 1, /* The value is how long it was stopped, in nanoseconds. */
	HEAP_NEWS_NO_FORK, /* The value is an errno. */
	/* From the child, as its last act. */
	HEAP_NEWS_DONE,
	HEAP_NEWS_LOCK_HELD, /* By another thread at the fork, so it is worth another try. */
	HEAP_NEWS_CRASHED, /* The value is the signal. */
	HEAP_NEWS_OUT_OF_TIME,
	HEAP_NEWS_OUT_OF_MEMORY,
	HEAP_NEWS_RACTORS,
	HEAP_NEWS_NOT_CONFINED, /* The value is an errno. */
};

struct heap_news {
	int64_t type, value;
};
