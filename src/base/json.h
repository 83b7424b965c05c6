/* Jansson values for our quantities. What was not measured is null. The caller owns each value. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/memory.h"

/* Negative is unmeasured. */
json_t *json_count(int64_t count);
json_t *json_ms(int64_t ns);
/* NAN is unmeasured. */
json_t *json_number(double value);
/* NULL is unmeasured; bad UTF-8 is repaired. */
json_t *json_text(const char *text);
json_t *json_texts(const struct strings *texts);

/* For JSON from a file: NULL unless it is a string; NAN unless it is a number from 0 to 1e18. */
const char *json_text_at(const json_t *object, const char *key);
double json_amount(const json_t *value);

/* Takes ownership of the value. */
void json_put(json_t *object, const char *key, json_t *value);

/* Prints it indented, with a final newline, and releases it. */
void json_print(FILE *out, json_t *value);
