/* Turns an agent's pieces of stack into the model's frames and samples. */
#pragma once

#include "capture/rings/profile_events.h"

struct native_events;

/* It shares the ids of the profile, which must outlive it, and sends to the profile's sink. */
struct native_events *native_events_create(struct profile_events *profile, pid_t pid);
void native_events_destroy(struct native_events *events);

/* The process's pauses must pass through this sink, since a sample takes its kind from them. */
struct sink native_events_sink(struct native_events *events);

/* Returns false if the record is malformed. */
bool native_events_add(struct native_events *events, enum wire_type type, struct cursor payload);

void native_events_visit_frames(const struct native_events *events, struct id_visitor in_use);
bool native_events_has_samples(const struct native_events *events);

/* After the last record: says in notes what the samples lack. */
void native_events_finish(struct native_events *events);
