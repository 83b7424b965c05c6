/* The bracketed fields in front of a line of unified logging. Each is optional. */
#pragma once

#include "logs/jvm/fields.h"

struct decorators {
	bool any;
	const char *start; /* Of the first that is the JVM's; of the message if none is. */
	struct jvm_stamp stamp;
	int64_t pid; /* Measured if the line has both a pid and a thread id. */
	int64_t pid_or_thread; /* Measured if it has one: they are spelt alike. */
	bool verbose; /* The level is debug or trace. */
	const char *tags; /* To the end of the line; "" unless they are GC's or safepoint. */
};

/* Reads the decorators just before the message. What precedes them is the program's output. */
struct decorators decorators_before(const char *line, const char *message);

/* What follows the bracketed fields at the start of a line. */
const char *decorators_skip(const char *line);
