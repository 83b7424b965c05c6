/* Narrows events to some processes, and to a stretch of time as event_narrow does. */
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
