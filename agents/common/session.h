/*
 * An agent's connection to the recorder. It keeps no descriptor and no thread in the target: only
 * the ring's mapping. That address range is never given back, so a hook that is late in noticing
 * the end writes to harmless private memory.
 */
#pragma once

#include <stdbool.h>

#include "wire/records.h"
#include "wire/ring.h"

/*
 * Completes *hello and sends it with a new ring. Never blocks. Returns false if no recorder is
 * there. It also does if the recorder has no room or no ring could be made, and tells it so.
 */
bool session_open(const char *address, unsigned copy, struct wire_hello *hello);
void session_refuse(const char *address, enum wire_refusal reason, struct wire_hello *hello);
void session_close(void);
bool session_has_listener(const char *address);

/* Hook-safe. NULL unless a recorder is listening. */
struct ring *session_ring(void);

/*
 * For a forked child; async-signal-safe. It stops writing to the parent's ring, but leaves it
 * mapped until session_open or session_close, which tells the recorder to expect the child.
 */
void session_suspend(void);

/* Hook-safe. Sends the process title if the program has changed it. */
void session_update_title(void);
