/*
 * Makes a recording a rolling window. The window is cut into segments, and the oldest is dropped
 * whole, once the others cover the time to keep or the file nears its limit.
 *
 * - A segment has its own copy of each frame and stack that it uses: see held_stacks.h.
 * - A process that began before the window is stored as if it began with it, and one that ended
 *   before it is dropped. Its settings and notes are stored again for as long as it stays.
 * - A later segment can hold an event from before its start. read/window_reader.h leaves that out.
 */
#pragma once

#include "recording/write/writer.h"

#define WINDOW_SMALLEST_LIMIT (INT64_C(4) << 20)

struct window;

/* Events go on to `output`, which must lead to the writer. */
struct window *window_create(struct recording_writer *writer, struct sink output, int64_t keep_ns,
			     int64_t max_bytes);
void window_destroy(struct window *window);
struct sink window_sink(struct window *window);

bool window_segment_is_full(struct window *window, int64_t now_ns);
/* Tell this of the frames and stacks that are still in use, and then end the segment. */
struct id_visitor window_visitor(struct window *window);
void window_end_segment(struct window *window, int64_t now_ns);

/* The time at which the window will start without its oldest segment; UNMEASURED if that stays. */
int64_t window_due_start(struct window *window, int64_t now_ns);
/* Its source texts go to `old_sources`, which stores again those that are still needed. */
void window_drop_segment(struct window *window, struct sink old_sources);
