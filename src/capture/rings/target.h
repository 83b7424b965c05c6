/* One process with an agent in it, from its hello to its end. */
#pragma once

#include "capture/rings/listener.h"
#include "capture/timeline.h"

struct target;

/*
 * Sends the new process to the timeline's sink. If a log follower records it already, `host` is
 * that process, and the target is a guest: it only adds samples. A refusal by the agent is an
 * error.
 */
[[nodiscard]] struct error *target_create(struct timeline *timeline, const struct arrival *arrival,
					  const struct process *host, int epoll_fd,
					  struct target **ret);
void target_destroy(struct target *target);

const struct process *target_process(const struct target *target);

bool target_is_guest(const struct target *target);
bool target_has_native_samples(const struct target *target);

/* As ring_link_arm_doorbell. */
bool target_arm_doorbell(struct target *target, int event_fd);

/* Moves the start back to a time since which the process has slept, and so has not collected. */
void target_backdate(struct target *target, int64_t start_ns);

/* Reads the ring, and sends the process's end if it has exited or run exec. */
void target_service(struct target *target);

/* Sends what is known so far, so that the recording is right if it is cut off here. */
void target_checkpoint(struct target *target);

/* As capture_release_stacks. */
void target_release_stacks(struct target *target, struct id_visitor in_use);

/* Stops the agent, reads the rest of the ring and sends the process's end. Does so only once. */
void target_end(struct target *target, enum process_ending ending, int64_t end_ns);

/* It has ended, but a child that it forked a moment ago has yet to say hello. */
bool target_expects_child(const struct target *target);

/* With --requests: its agent has not traced the methods yet, but is expected to soon. */
bool target_will_trace_requests(const struct target *target);
