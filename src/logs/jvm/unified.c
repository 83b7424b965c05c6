#include "logs/log.h"

const struct log_format jvm_unified_format = { .description = "(not written yet)" };
