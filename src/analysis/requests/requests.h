/*
 * GC time by request. Requests, pauses and allocation samples are kept in a scratch file and joined
 * at the end, so requests may come in any order and memory hardly grows with their number. Nothing
 * is kept for a process without SEES_REQUESTS.
 */
#pragma once

#include "model/sink.h"

/* Requests with further names are added up under OTHER_REQUESTS. */
#define MOST_REQUEST_NAMES 1000
#define OTHER_REQUESTS "(other names)"
#define SLOWEST_REQUEST_COUNT 10
#define PAUSES_OF_SLOW_REQUEST 5

/* What fell into a request, or the sum over several. It is unknown if it is for any of them. */
struct request_costs {
	int64_t suffered_ns; /* Pauses of its process. */
	int64_t triggered_ns; /* Those on its own thread. */
	int64_t major_ns; /* Those of major collections, on any thread. */
	int64_t pauses;
	int64_t objects, bytes; /* Estimated from the samples of its thread. */
};

struct request_figures {
	char *name; /* NULL for all names together. */
	int64_t count, total_ns, max_ns;
	int64_t p50_ns, p99_ns, p99_without_gc_ns;
	struct request_costs costs;
};

/*
 * Pauses, each counted once however many requests it stopped. Of each process, only the time from
 * its first request's start to its last one's end counts, so that booting does not.
 */
struct pauses_by_place {
	int64_t paused_ns;
	/* A major collection is inside if any of its pauses is. Its time is split by pause. */
	int64_t majors, major_ns;
};

struct request_pause {
	int64_t start_ns, wall_ns; /* The part that is inside the request. */
	enum gc_kind kind;
	int64_t thread;
};

struct slow_request {
	struct request request;
	struct request_costs costs;
	struct request_pause longest[PAUSES_OF_SLOW_REQUEST]; /* Longest first; 0 ns if unused. */
};

struct request_report {
	struct request_figures all;
	ARRAY(struct request_figures) names; /* Most GC suffered first. */
	struct pauses_by_place inside, between; /* Over all processes. */
	/* The requests slower than p99, or if there are none, those that equal it. */
	int64_t tail_count, tail_with_major;
	ARRAY(struct slow_request) slowest; /* Slowest first. */
	int64_t lost; /* Requests that the agent could not send. */
};

struct requests;

struct requests *requests_create(void);
void requests_destroy(struct requests *requests);

void requests_take(struct requests *requests, struct event event);

/* Call it once, after the last event. It sends notes on what the figures lack. */
void requests_finish(struct requests *requests, struct sink notes);

/* NULL if no process has SEES_REQUESTS. */
const struct request_report *requests_report(const struct requests *requests);
