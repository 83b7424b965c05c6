/* Has the JDK's own tool turn a Flight Recorder file into text. */
#pragma once

#include "input/members.h"

bool flight_recording_has_magic(const char *start, size_t size);

/* The member's content becomes that text. */
[[nodiscard]] struct error *flight_recording_print(struct members *members, struct member *member);
