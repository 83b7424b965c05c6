/* Copies each sampled source file into the recording, when a frame first names it. */
#pragma once

#include "model/sink.h"

struct source_keeper;

/*
 * The directories, from source_directories_add, are searched for a file that is not where its
 * process says.
 */
struct source_keeper *source_keeper_create(const struct strings *directories, struct sink output);
void source_keeper_destroy(struct source_keeper *keeper);

struct sink source_keeper_sink(struct source_keeper *keeper);

/*
 * For a rolling recording, which outlives deploys. A file is then read again for a process that
 * began after the last reading. Times are on the monotonic clock.
 */
void source_keeper_follow_changes(struct source_keeper *keeper);
/* Forgets the files that no frame has named since that time, and the processes that had ended. */
void source_keeper_forget_unused(struct source_keeper *keeper, int64_t since_ns);
/* Takes texts that were sent earlier, and sends those again that are still current. */
struct sink source_keeper_renewal_sink(struct source_keeper *keeper);
