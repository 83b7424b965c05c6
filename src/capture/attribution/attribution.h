/*
 * Joins a process's samples with its collections, which may come from another source and at another
 * time. It stands between the capture and its sink, and adds the samples of the weight types gc
 * and retained. The stacks that met pauses go no further; every other event does.
 */
#pragma once

#include "capture/attribution/live_samples.h"

struct attribution;

struct attribution *attribution_create(struct sink output);
/* Returns the output. It sends nothing more: see attribution_finish. */
struct sink attribution_destroy(struct attribution *attribution);
struct sink attribution_sink(struct attribution *attribution);

/* It holds until the next checkpoint. NULL if `attribution` is, or the process has long ended. */
struct live_samples *attribution_live_samples(struct attribution *attribution, int64_t process);

/* Tells of the stacks that may yet be charged with a collection, or with what they retain. */
void attribution_visit_stacks(const struct attribution *attribution, struct id_visitor in_use);

/* Call it a few times a second. */
void attribution_checkpoint(struct attribution *attribution, int64_t now_ns);
void attribution_finish(struct attribution *attribution);
