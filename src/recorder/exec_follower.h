/*
 * An exec takes the agent out of an attached process. This attaches to the new program as soon as
 * its runtime has started, and gives up if none has after a few seconds.
 */
#pragma once

#include "recorder/family.h"

/* Set the first three fields, and zero the rest. */
struct exec_follower {
	struct recorder *recorder;
	struct attach_options options;
	/* Those that existed at the attach. A later fork may call exec just to run a command. */
	const struct pid_list *attached;
	ARRAY(struct followed_exec) execs;
};

/* It must see the events of processes. */
struct sink exec_follower_sink(struct exec_follower *follower);

/* Call it after each step of the recorder. */
void exec_follower_service(struct exec_follower *follower);

static inline bool exec_follower_is_waiting(const struct exec_follower *follower)
{
	return follower->execs.count != 0;
}

void exec_follower_deinit(struct exec_follower *follower);
