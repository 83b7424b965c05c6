#include "base/json.h"

#include <math.h>

#include "base/text.h"

json_t *json_count(int64_t count)
{
	return count < 0 ? json_null() : json_integer(count);
}

json_t *json_ms(int64_t ns)
{
	return ns < 0 ? json_null() : json_real((double)ns / 1e6);
}

json_t *json_number(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_text(const char *text)
{
	CLEANUP_FREE char *valid = text ? text_valid(text) : NULL;

	return valid ? json_string(valid) : json_null();
}

json_t *json_texts(const struct strings *texts)
{
	json_t *array = json_array();

	ARRAY_FOR_EACH(text, *texts)
		json_array_append_new(array, json_text(*text));
	return array;
}

const char *json_text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

double json_amount(const json_t *value)
{
	double number = json_number_value(value);

	return json_is_number(value) && number >= 0 && number <= 1e18 ? number : NAN;
}

void json_put(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, must(value));
}

void json_print(FILE *out, json_t *value)
{
	/* Fifteen digits keep every nanosecond, and print 0.35 as 0.35. */
	json_dumpf(must(value), out, JSON_INDENT(2) | JSON_REAL_PRECISION(15) | JSON_ENSURE_ASCII);
	fputc('\n', out);
	json_decref(value);
}
