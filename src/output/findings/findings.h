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
	char *evidence; /* The figures that show it, and the most that a fix could save. */
	char *advice; /* The next step. */
	struct strings settings; /* Those that the advice names, as they are typed. */
	double cost; /* The share of the process's time that a fix could save, or NAN. */
	/* The sort key: the cost, raised for a cause so that it precedes its symptoms. */
	double rank;
	int64_t pid; /* Of the process in which it is worst. */
	size_t process_count; /* In how many it was found. */
};

struct findings {
	struct finding *items;
	size_t count, capacity;
};

/*
 * The most serious first, each code once. If the summary has a process, there is at least one
 * finding. Call findings_deinit on the result.
 */
struct findings findings_find(const struct summary *summary);
void findings_deinit(struct findings *findings);

const char *severity_name(enum severity severity);
