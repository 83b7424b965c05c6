/* Keeps the pauses and allocation samples of processes, and finds those inside a request. */
#pragma once

#include "analysis/requests/requests.h"
#include "analysis/requests/time_index.h"
#include "base/dictionary.h"

/* Starts zeroed. */
struct join {
	struct time_store store;
	ARRAY(struct joined_process *) by_id; /* NULL for a process without SEES_REQUESTS. */
	struct dictionary samples; /* A struct time_index for each process, thread and weight. */
};

void join_add_process(struct join *join, const struct process *process);
void join_add_pause(struct join *join, const struct pause *pause);
void join_add_sample(struct join *join, const struct sample *sample);
bool join_has_process(const struct join *join, int64_t id);

/* The following are for after the last event, and for requests of processes that it has. */

/* Also marks the pauses that overlap the request. `longest` is as in slow_request, or NULL. */
struct request_costs join_request(struct join *join, const struct request *request,
				  struct request_pause *longest);

/* Sums the pauses that overlap a joined request, and those that overlap none. */
void join_place_pauses(struct join *join, struct pauses_by_place *inside,
		       struct pauses_by_place *between);

void join_deinit(struct join *join);
