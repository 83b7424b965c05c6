#include "compare/allocation_lines.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"

const char *const allocated_names[ALLOCATED_COUNT] = { "objects", "bytes" };

void allocation_lines_deinit(struct allocation_lines *lines)
{
	ARRAY_FOR_EACH(line, lines->lines) {
		free(line->file);
		free(line->method);
		free(line->key);
	}
	free(lines->lines.items);
}

json_t *allocation_lines_json(const struct allocation_lines *lines)
{
	if (!lines->sampled[ALLOCATED_OBJECTS] && !lines->sampled[ALLOCATED_BYTES])
		return NULL;

	json_t *object = json_object(), *array = json_array();
	ARRAY_FOR_EACH(line, lines->lines) {
		json_t *item = json_pack("{so so so so}", "file", json_text(line->file), "line",
					 json_count(line->number), "method",
					 json_text(line->method), "key", json_text(line->key));

		for (enum allocated what = 0; what < ALLOCATED_COUNT; what++)
			json_put(item, allocated_names[what],
				 json_number(lines->sampled[what] ? line->amounts[what] : NAN));
		json_array_append_new(array, item);
	}
	for (enum allocated what = 0; what < ALLOCATED_COUNT; what++)
		json_put(object, allocated_names[what], json_boolean(lines->sampled[what]));
	json_put(object, "lines", array);
	return object;
}

bool allocation_lines_read(const json_t *value, struct allocation_lines *lines)
{
	size_t index;
	json_t *item;

	for (enum allocated what = 0; what < ALLOCATED_COUNT; what++)
		lines->sampled[what] = json_is_true(json_object_get(value, allocated_names[what]));
	json_array_foreach(json_object_get(value, "lines"), index, item) {
		struct allocation_line *line = ARRAY_PUSH(lines->lines);
		double number = json_amount(json_object_get(item, "line"));

		line->file = must_strdup(json_text_at(item, "file"));
		line->method = must_strdup(json_text_at(item, "method"));
		line->key = must_strdup(json_text_at(item, "key"));
		if (!line->file || !line->key || isnan(number))
			return false;
		line->number = (int64_t)number;
		for (enum allocated what = 0; what < ALLOCATED_COUNT; what++) {
			line->amounts[what] =
				json_amount(json_object_get(item, allocated_names[what]));
			if (lines->sampled[what] && isnan(line->amounts[what]))
				return false;
		}
	}
	return true;
}
