/* Whether one part is of the same process as the log that was read before it. */
#pragma once

#include "input/parts.h"
#include "input/repeats.h"

enum relation {
	RELATION_NONE,
	RELATION_UNCLEAR, /* It could follow, but nothing shows that it does. */
	RELATION_FOLLOWS,
	RELATION_OVERLAPS,
};

/* `first` and `latest` are the first and the last part that were read into the log. */
enum relation rotation_relation(const struct part *first, const struct part *latest,
				const struct repeats *read, const struct part *part);

/* They have the same origin and format. */
bool rotation_are_alike(const struct part *a, const struct part *b);
/* Of two parts that start together, the longer comes first. */
bool rotation_starts_before(const struct part *a, const struct part *b);
/* The names differ only in what rotation adds: "gc.log", "gc.log.2.gz", "gc.log-20260309". */
bool rotation_names_match(const char *a, const char *b);
