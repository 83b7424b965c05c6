/* How much more memory our own processes can take. */
#pragma once

#include <unistd.h>

#include "os/memory_room.h"

static inline int64_t available_memory_bytes(void)
{
	return memory_room(getpid());
}
