#include "logs/log.h"

const struct log_format v8_format = { .description = "(not written yet)" };
