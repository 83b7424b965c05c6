/* Turns an agent's record of a request into the model's. */
#pragma once

#include "capture/rings/profile_events.h"

/* Returns false if the record is malformed. */
bool request_events_add(const struct profile_events *events, struct cursor payload);
