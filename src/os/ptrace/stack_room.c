#include "os/ptrace/stack_room.h"

#include <string.h>

#define KB ((uintptr_t)1024)
/* The vector registers alone can take 11 kB. */
#define NEEDED_BYTES (32 * KB)
#define LARGEST_GUARD (64 * KB)
#define LARGEST_FIBER_STACK (4096 * KB)
/* Half the stack that Ruby gives a thread. */
#define SAFE_DEPTH (512 * KB)

static bool lies_above_guard(const struct remote *remote, const struct mapping *mapping)
{
	const struct mapping *below = mapping > remote->mappings.items ? mapping - 1 : NULL;

	return below && !below->readable && below->end == mapping->start &&
	       below->end - below->start <= LARGEST_GUARD;
}

static bool is_a_stack(const struct remote *remote, const struct mapping *mapping, pid_t thread,
		       uintptr_t stack_pointer, uintptr_t thread_pointer)
{
	bool guarded = lies_above_guard(remote, mapping);

	if (!strcmp(mapping->path, "[stack]"))
		return true;
	if (thread_pointer < mapping->start || thread_pointer >= mapping->end)
		return guarded && mapping->end - mapping->start <= LARGEST_FIBER_STACK;
	/*
	 * glibc puts the control block at the top of a thread's stack. From 2.42 the stack's guard
	 * is not a mapping of its own.
	 */
	return thread != remote->pid && stack_pointer < thread_pointer &&
	       (guarded || thread_pointer - stack_pointer <= SAFE_DEPTH);
}

bool stack_has_room(const struct remote *remote, pid_t thread, uintptr_t stack_pointer,
		    uintptr_t thread_pointer)
{
	char room[NEEDED_BYTES];

	ARRAY_FOR_EACH(mapping, remote->mappings)
		if (stack_pointer >= mapping->start + NEEDED_BYTES && stack_pointer < mapping->end)
			return is_a_stack(remote, mapping, thread, stack_pointer, thread_pointer) &&
			       remote_read(remote, stack_pointer - sizeof(room), room,
					   sizeof(room));
	return false;
}
