/* Finds the GC settings that a process was started with. */
#pragma once

#include "base/memory.h"
#include "runtimes/runtime.h"

/*
 * Adds the flags, as they were typed, of the settings in the runtime's table. They may be among the
 * arguments, or in a variable that holds further ones. Nothing else is kept, since it may be
 * secret.
 */
void settings_given(const struct runtime *runtime, const struct strings *arguments,
		    const struct strings *environment, struct strings *settings);
