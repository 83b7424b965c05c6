#include "logs/log.h"

extern const struct log_format ghc_eventlog_format, ghc_text_format, go_format, jvm8_format,
	jvm_unified_format, v8_format;

const struct log_format *const log_formats[] = {
	&jvm_unified_format, &jvm8_format, &ghc_text_format, &ghc_eventlog_format, &go_format,
	&v8_format,          NULL,
};
