#include "logs/log.h"

const struct log_format ghc_text_format = { .description = "(not written yet)" };
