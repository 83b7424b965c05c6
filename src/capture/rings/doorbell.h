/*
 * Lets the recorder sleep beside a ring: see wire/ring.h. An agent has no descriptor, so it can
 * only wake a futex, which epoll cannot watch. A thread waits on the futex and writes to an
 * eventfd.
 */
#pragma once

#include "wire/ring.h"

struct doorbell;

/* NULL if no thread could be started. The ring and the eventfd must outlive the doorbell. */
struct doorbell *doorbell_create(struct ring *ring, int event_fd);
void doorbell_destroy(struct doorbell *doorbell);
