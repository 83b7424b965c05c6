#include "logs/log.h"

const struct log_format jvm8_format = { .description = "(not written yet)" };
