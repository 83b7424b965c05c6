/*
 * Makes what is left of a rolling recording read like a whole one: ids count from 1 again, and
 * events from before a process's start are left out. write/window.h tells how it is stored.
 */
#pragma once

#include "model/sink.h"

/* Starts zeroed. */
struct window_reader {
	ARRAY(struct window_entry) processes; /* In order of their stored ids. */
};

/* Returns false for an event to leave out. Otherwise *event may point into *room afterwards. */
bool window_reader_translate(struct window_reader *reader, struct event *event,
			     union any_event *room);
void window_reader_deinit(struct window_reader *reader);
