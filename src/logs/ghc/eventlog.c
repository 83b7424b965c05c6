#include "logs/log.h"

const struct log_format ghc_eventlog_format = { .description = "(not written yet)" };
