#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static struct error *error_with(char *message, int code)
{
	struct error *err = must_calloc(1, sizeof(*err));

	err->message = message;
	err->code = code;
	return err;
}

static struct error *reword(struct error *err, const char *first, const char *joint,
			    const char *second)
{
	char *message = must_format("%s%s%s", first, joint, second);

	free(err->message);
	err->message = message;
	return err;
}

struct error *error_new(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *message = must_vformat(format, args);
	va_end(args);
	return error_with(message, 0);
}

struct error *error_from_errno(const char *format, ...)
{
	int code = errno;
	va_list args;

	va_start(args, format);
	struct error *err = error_with(must_vformat(format, args), code);
	va_end(args);
	return reword(err, err->message, ": ", strerror(code));
}

struct error *error_wrap(struct error *err, const char *format, ...)
{
	va_list args;

	if (!err)
		return NULL;
	va_start(args, format);
	CLEANUP_FREE char *context = must_vformat(format, args);
	va_end(args);
	return reword(err, context, ": ", err->message);
}

struct error *error_advise(struct error *err, const char *format, ...)
{
	va_list args;

	if (!err)
		return NULL;
	va_start(args, format);
	CLEANUP_FREE char *advice = must_vformat(format, args);
	va_end(args);
	return reword(err, err->message, "; ", advice);
}

struct error *error_coded(int code, struct error *err)
{
	err->code = code;
	return err;
}

void error_free(struct error *err)
{
	if (err)
		free(err->message);
	free(err);
}
