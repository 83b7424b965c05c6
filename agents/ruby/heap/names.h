/* Sends the names by which a Ruby programmer reaches objects: constants, variables and members. */
#pragma once

#include "ruby/heap/walk.h"

/* After walk_heap. It changes the heap, and ends the copies of the other threads. */
void names_send(struct walk *walk);
