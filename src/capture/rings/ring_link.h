/*
 * The recorder's mapping of one target's ring, and its claim on it. Use all links from one thread.
 */
#pragma once

#include "base/error.h"
#include "wire/ring_reader.h"

struct ring_link;

/* Checks and maps the ring that an agent sent, and claims it. The descriptor stays the caller's. */
[[nodiscard]] struct error *ring_link_open(int ring_fd, struct ring_link **ret);
void ring_link_close(struct ring_link *link);

struct ring_reader *ring_link_reader(struct ring_link *link);

/* Has the eventfd written to, once, when the ring begins to fill. False if that cannot be done. */
bool ring_link_arm_doorbell(struct ring_link *link, int event_fd);

/* False if the target wrote over the claim, which its agent may take for the order to stop. */
bool ring_link_is_claimed(const struct ring_link *link);

/* Tells the agent to stop. The kernel does the same if the recorder dies. */
void ring_link_release(struct ring_link *link);

/*
 * False once the target and every child that it forked have exited, run exec or unmapped the ring.
 */
bool ring_link_is_mapped_by_target(const struct ring_link *link);
