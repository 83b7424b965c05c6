/* What is wrong with a program's garbage collection, and what to do about it. */
#pragma once

#include "analysis/summary.h"

enum severity { SEVERITY_INFO, SEVERITY_MEDIUM, SEVERITY_HIGH };

/* How a finding bears on the others. */
enum finding_role {
	ROLE_PLAIN,
	ROLE_LEAK, /* It makes the others worse. */
	ROLE_OUTSIDE, /* It lengthens pauses from outside the program, and explains none. */
};

struct finding {
	const char *code; /* Scripts rely on it. */
	enum finding_role role;
	enum severity severity;
	char *title; /* What is wrong, in a sentence. */
	char *evidence; /* The figures that show it, and the most that mending it could gain. */
	char *advice; /* The next step. */
	struct strings settings; /* Those that the advice names, as they are typed. */
	double cost; /* The share of the process's time that mending it could gain, or NAN. */
	double rank; /* The cost; but a cause comes before its symptoms. */
	int64_t pid; /* Of the process in which it is worst. */
	size_t process_count; /* In how many it was found. */
};

struct findings {
	struct finding *items;
	size_t count, capacity;
};

/* The costliest first, each code once. With any process, there is at least one. */
struct findings findings_find(const struct summary *summary);
void findings_deinit(struct findings *findings);

const char *severity_name(enum severity severity);
