/*
 * Narrows events to some processes and a stretch of time. A pause is kept, whole, if it overlaps
 * the stretch. A collection is counted if it began in the stretch. One that began earlier
 * and ends in the stretch is passed on as EXTENT_UNDER_WAY. A request is kept only if all of it
 * lies in the stretch, since it would otherwise lack some of its pauses.
 */
#pragma once

#include "analysis/moment.h"
#include "base/error.h"
#include "model/sink.h"

struct selection {
	struct moment since, until;
	ARRAY(int64_t) pids; /* Empty for all. */
};

struct selector;

bool selection_is_everything(const struct selection *selection);

struct selector *selector_create(const struct selection *selection, struct sink output);
void selector_destroy(struct selector *selector);
DEFINE_CLEANUP(struct selector *, selector_destroy)

struct sink selector_sink(struct selector *selector);
/* Lets a reader pass over times that the selector would drop. */
struct time_filter selector_time_filter(struct selector *selector);

/* Fails, saying what there is instead, if the selection could not be applied or met nothing. */
[[nodiscard]] struct error *selector_finish(const struct selector *selector);
