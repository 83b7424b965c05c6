/*
 * Pauses, spans, requests and sizes over time, few enough to draw. Once there are too many, time is
 * cut into equal intervals, and each series keeps the highest point of each: a real one, at its
 * real time.
 * Memory grows with the number of processes, not of pauses.
 */
#pragma once

#include "base/dictionary.h"
#include "model/sink.h"

/* Lengths come before sizes. The first tracks are pauses, in ns: one for each enum gc_kind. */
enum track {
	TRACK_STALL_NS = GC_KIND_COUNT,
	TRACK_CONCURRENT_NS,
	TRACK_OTHER_SAFEPOINT_NS,
	TRACK_REQUEST_NS,
	TRACK_HEAP_BYTES,
	TRACK_USED_BEFORE_BYTES,
	TRACK_USED_AFTER_BYTES,
	TRACK_LIVE_SLOTS,
	TRACK_RSS_BYTES,
	TRACK_PSS_BYTES,
	TRACK_MALLOC_USED_BYTES,
	TRACK_MALLOC_FREE_BYTES,
	TRACK_COUNT,
};

struct point {
	int64_t time_ns, value;
	int64_t process;
	int64_t collection; /* Of a pause. */
	const char *name, *cause; /* In the runtime's words. Either may be NULL. */
};

struct series {
	int64_t process;
	enum track track;
	ARRAY(struct point) points; /* In order of time, once finished. */
};

/*
 * All of a process's pauses of about one length. The longest of a band is exactly the percentile
 * that the counts up to it give. Band 0 has those that a log rounded to zero.
 */
struct length_band {
	int64_t process, band;
	int64_t count, longest_ns;
};

/* Starts zeroed. */
struct downsample {
	struct dictionary series, bands; /* Of struct series, and of struct length_band. */
	struct dictionary texts; /* The names and causes of points, each once. */
	ARRAY(const struct runtime *) runtimes; /* By process. */
	size_t point_count;
	int64_t interval_ns; /* 0 while every point is kept. */
};

struct sink downsample_sink(struct downsample *downsample);

/* Call it once, after the last event. */
void downsample_finish(struct downsample *downsample);

/*
 * A finished copy in which only some processes, whose ids are the keys of `kept`, have their own
 * series. The others' pauses go together under process 0, and their heaps are left out. It
 * borrows the texts of `all`.
 */
struct downsample downsample_narrowed(const struct downsample *all, const struct dictionary *kept);

void downsample_deinit(struct downsample *downsample);
