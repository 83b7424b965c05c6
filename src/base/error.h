/* The one error convention: NULL is success, and each layer adds what it alone knows. */
#pragma once

#include "base/memory.h"

struct error {
	char *message;
	int code; /* The errno behind it, or 0. */
};

[[nodiscard]] __attribute__((returns_nonnull))
PRINTF_LIKE(1) struct error *error_new(const char *format, ...);

/* Appends the text of the current errno. */
[[nodiscard]] __attribute__((returns_nonnull))
PRINTF_LIKE(1) struct error *error_from_errno(const char *format, ...);

/* Puts "CONTEXT: " before the message. NULL stays NULL. */
[[nodiscard]] PRINTF_LIKE(2) struct error *error_wrap(struct error *err, const char *format, ...);

/* Puts "; ADVICE" after the message. NULL stays NULL. */
[[nodiscard]] PRINTF_LIKE(2) struct error *error_advise(struct error *err, const char *format, ...);

/* Sets the code of an error that is not NULL. */
[[nodiscard]] struct error *error_coded(int code, struct error *err);

void error_free(struct error *err);
DEFINE_CLEANUP(struct error *, error_free)
