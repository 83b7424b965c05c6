#include "logs/log.h"

const struct log_format go_format = { .description = "(not written yet)" };
