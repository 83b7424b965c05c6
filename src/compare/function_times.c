#include "compare/function_times.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct function_time *)a)->name,
		      ((const struct function_time *)b)->name);
}

void function_times_sort(struct function_times *times)
{
	if (times->functions.count)
		qsort(times->functions.items, times->functions.count, sizeof(struct function_time),
		      compare_names);
}

void function_times_deinit(struct function_times *times)
{
	ARRAY_FOR_EACH(function, times->functions)
		free(function->name);
	free(times->functions.items);
	strings_clear(&times->notes);
}

double function_times_ms(const struct function_times *times, const char *name,
			 enum collector_part part)
{
	double sum = 0;

	if (name && times->functions.count) {
		const struct function_time *found = bsearch(
			&(struct function_time){ .name = (char *)name }, times->functions.items,
			times->functions.count, sizeof(*found), compare_names);

		return found ? found->self_ms[part] : 0;
	}
	ARRAY_FOR_EACH(function, times->functions)
		sum += function->self_ms[part];
	return sum;
}

json_t *function_times_json(const struct function_times *times)
{
	json_t *collections = json_object(), *functions = json_array();

	for (enum collector_part part = 0; part < PART_COUNT; part++)
		json_put(collections, collector_parts[part].key,
			 json_count(times->collections[part]));
	ARRAY_FOR_EACH(function, times->functions) {
		json_t *object = json_pack("{so}", "name", json_text(function->name));

		for (enum collector_part part = 0; part < PART_COUNT; part++)
			if (function->self_ms[part] > 0)
				json_put(object, collector_parts[part].key,
					 json_number(function->self_ms[part]));
		json_array_append_new(functions, object);
	}
	return json_pack("{sb so so}", "names_inlined", times->names_inlined, "collections",
			 collections, "self_ms", functions);
}

static bool read_function(const json_t *object, struct function_time *function)
{
	function->name = must_strdup(json_text_at(object, "name"));
	for (enum collector_part part = 0; part < PART_COUNT; part++) {
		const json_t *ms = json_object_get(object, collector_parts[part].key);

		function->self_ms[part] = ms ? json_amount(ms) : 0;
		if (isnan(function->self_ms[part]))
			return false;
	}
	return function->name != NULL;
}

bool function_times_read(const json_t *value, struct function_times *times)
{
	const json_t *collections = json_object_get(value, "collections");
	const json_t *functions = json_object_get(value, "self_ms");

	if (!value)
		return true;
	times->sampled = true;
	times->names_inlined = json_is_true(json_object_get(value, "names_inlined"));
	for (enum collector_part part = 0; part < PART_COUNT; part++) {
		double count = json_amount(json_object_get(collections, collector_parts[part].key));

		if (isnan(count))
			return false;
		times->collections[part] = (int64_t)count;
	}
	for (size_t i = 0; i < json_array_size(functions); i++)
		if (!read_function(json_array_get(functions, i), ARRAY_PUSH(times->functions)))
			return false;
	function_times_sort(times);
	return json_is_array(functions);
}
