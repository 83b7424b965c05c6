/* How much more memory our processes can take. */
#pragma once

#include <stdint.h>

/* Without swapping, and within the limits of our control group (version 2). -1 if unknown. */
int64_t available_memory_bytes(void);
