/*
 * Ruby 3.1.0 to 3.1.3 and 3.2.0 to 3.2.2 crash if a GC hook fires while a new Ractor is being set
 * up (Ruby bug 18464). On those, the guard takes the hooks out when Ractor.new is first called.
 */
#pragma once

#include <stdbool.h>

/* Returns false if hooks are not safe: Ractors exist already, or the guard cannot be set. */
bool ractor_guard_arm(void);
