/* Adds up events into figures, in memory that does not grow with the number of pauses. */
#pragma once

#include "analysis/gc/figures.h"
#include "analysis/notes.h"
#include "analysis/profile/profile.h"
#include "analysis/requests/requests.h"
#include "model/sink.h"

struct summary;

/* The window lengths for minimum mutator utilisation, ascending. They must outlive the summary. */
struct utilisation_windows {
	const int64_t *ns;
	size_t count;
};

/* 1, 10, 100 and 1000 ms. */
extern const struct utilisation_windows standard_windows;

struct summary *summary_create(struct utilisation_windows windows);
void summary_destroy(struct summary *summary);
DEFINE_CLEANUP(struct summary *, summary_destroy)

/* As profile_set_app. */
void summary_set_app(struct summary *summary, const char *folder);

struct sink summary_sink(struct summary *summary);

/*
 * Call it once, after the last event and before any of the following. What they return belongs to
 * the summary.
 */
void summary_finish(struct summary *summary);

size_t summary_process_count(const struct summary *summary);
const struct figures *summary_process(const struct summary *summary, size_t index);
/* The id must be that of one of its processes. */
const struct figures *summary_process_with_id(const struct summary *summary, int64_t id);
const struct figures *summary_total(const struct summary *summary);
const struct profile *summary_profile(const struct summary *summary);
/* NULL unless requests were recorded, or read from a log. */
const struct request_report *summary_requests(const struct summary *summary);
struct utilisation_windows summary_windows(const struct summary *summary);
const struct notes *summary_notes(const struct summary *summary);
