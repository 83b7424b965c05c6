/* Numbers as people type them in options. Each returns false unless all of the text is used. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* "90", "1.5s", "250ms", "2m", "1h30m", "7d". A bare number is seconds. */
bool quantity_duration(const char *text, int64_t *ns);

/* "4096", "500K", "1.5G", "10MB", "10MiB". Units are powers of 1024. */
bool quantity_size(const char *text, int64_t *bytes);

bool quantity_integer(const char *text, int64_t least, int64_t most, int64_t *value);
