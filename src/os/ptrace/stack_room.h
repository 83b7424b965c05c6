/* Whether a held thread's stack can take the frame and the calls that we put on it. */
#pragma once

#include "os/ptrace/remote.h"

/*
 * True only for the main stack, a thread's own, or a fiber's between guard pages, with room to
 * spare. A goroutine's stack, or any other that lies in a heap, has no bounds that we can see.
 * `thread_pointer` is the address of the thread's control block.
 */
bool stack_has_room(const struct remote *remote, pid_t thread, uintptr_t stack_pointer,
		    uintptr_t thread_pointer);
