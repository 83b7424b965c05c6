#include "recorder/observer.h"

void observer_say(const struct observer *observer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	CLEANUP_FREE char *text = must_vformat(format, args);
	va_end(args);
	observer->message(observer->self, text);
}
