/*
 * Keeps only the samples that were taken in requests of one name, on their threads. A request is
 * recorded after its samples, so the events are read twice. Memory holds 16 bytes a request.
 */
#pragma once

#include "base/dictionary.h"
#include "base/error.h"
#include "model/sink.h"

/* Starts zeroed but for the first two fields. */
struct request_filter {
	const char *name;
	struct sink output;
	struct dictionary threads; /* The times of the wanted requests, by process and thread. */
	struct strings other_names; /* The first few. */
	bool has_more_names;
	int64_t count;
};

/* For the first reading. */
struct sink request_filter_survey(struct request_filter *filter);
/* Between the two. Fails, saying which names there are, if no request has this one. */
[[nodiscard]] struct error *request_filter_check(const struct request_filter *filter);
/*
 * For the second. Snapshots are left out, since they do not tell when a block was allocated. So are
 * pauses, whose total is not that of these samples.
 */
struct sink request_filter_sink(struct request_filter *filter);

void request_filter_deinit(struct request_filter *filter);
