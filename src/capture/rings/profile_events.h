/* Turns an agent's frames and samples into the model's, giving each distinct stack an id. */
#pragma once

#include "base/cursor.h"
#include "capture/attribution/attribution.h"
#include "model/sink.h"
#include "wire/records.h"

/* Starts zeroed but for the first four fields. */
struct profile_events {
	struct sink sink;
	int64_t process;
	int64_t zero_ns; /* The timeline's zero, on the target's clock. */
	struct attribution *attribution; /* May be NULL. */
	ARRAY(uint32_t) frame_ids; /* By key; 0 if the key was never given. */
	struct known_stack *known;
	int64_t frame_count, stack_count, note_count;
};

/* Returns false if the record is malformed. */
bool profile_events_add(struct profile_events *events, enum wire_type type, struct cursor payload);
/* Empties the cache of stacks, and tells of the frames that the agent may still name. */
void profile_events_release_stacks(struct profile_events *events, struct id_visitor in_use);
void profile_events_deinit(struct profile_events *events);

/* For stacks that the recorder names itself. Each sends what is new, and returns the id. */
uint32_t profile_events_new_frame(struct profile_events *events, enum frame_type type,
				  const char *name, const char *file);
uint32_t profile_events_stack(struct profile_events *events, uint32_t caller, uint32_t frame,
			      uint32_t line);
