#include <stdlib.h>

#include "base/json.h"
#include "output/profile/profile.h"

#define LISTED 20

json_t *profile_amount_json(int64_t amount, enum weight weight)
{
	return weight == WEIGHT_SAMPLES ? json_count(amount) : json_ms(amount);
}

json_t *profile_rows_json(const struct profile *profile, enum weight weight)
{
	static const char *const keys[ROW_COUNT] = {
		[ROW_LINES] = "lines",
		[ROW_NO_LINE] = "no_line",
		[ROW_GC] = "gc",
		[ROW_JIT] = "jit",
		[ROW_NATIVE] = "native",
		[ROW_FAILED] = "failed",
		[ROW_INTERPRETED] = "interpreted",
	};
	json_t *rows = json_object();

	for (enum profile_row row = 0; row < (weight == WEIGHT_GC_NS ? ROW_GC : ROW_COUNT); row++)
		json_put(rows, keys[row],
			 profile_amount_json(profile_row(profile, row, weight), weight));
	return rows;
}

static json_t *put_charge(json_t *object, const struct charge *charge, enum weight weight)
{
	json_put(object, "self", profile_amount_json(charge->self[weight], weight));
	json_put(object, "total", profile_amount_json(charge->total[weight], weight));
	return object;
}

json_t *profile_line_json(const struct profile_line *line, enum weight weight)
{
	json_t *object =
		json_pack("{so so so}", "file", json_text(line->file->name), "line",
			  json_count(line->number), "method", json_text(line->method->name));
	json_t *leaves = json_array();

	ARRAY_FOR_EACH(leaf, line->leaves)
		if ((*leaf)->self[weight])
			json_array_append_new(
				leaves,
				json_pack("{so so}", "method", json_text((*leaf)->method->name),
					  "self",
					  profile_amount_json((*leaf)->self[weight], weight)));
	json_put(put_charge(object, &line->charge, weight), "leaves", leaves);
	return object;
}

static json_t *method_json(const struct profile_method *method, enum weight weight)
{
	return put_charge(json_pack("{so so}", "method", json_text(method->name), "file",
				    json_text(method->file->name)),
			  &method->charge, weight);
}

static json_t *top_json(const struct profile *profile, enum profile_part part, enum weight weight)
{
	struct ranking ranking =
		profile_rank(profile, part, (struct profile_order){ .weight = weight });
	json_t *array = json_array();

	for (size_t i = 0; i < ranking.count && i < LISTED; i++) {
		const void *item = ranking.items[i];

		if (((const struct charge *)item)->self[weight])
			json_array_append_new(array, part == PROFILE_LINES
							     ? profile_line_json(item, weight)
							     : method_json(item, weight));
	}
	free(ranking.items);
	return array;
}

static json_t *weight_json(const struct profile *profile, enum weight weight)
{
	int64_t all = profile_root(profile)->total[weight];

	if (!all)
		return json_null();
	return json_pack("{so so so so}", weight == WEIGHT_SAMPLES ? "samples" : "total_ms",
			 profile_amount_json(all, weight), "rows",
			 profile_rows_json(profile, weight), "lines",
			 top_json(profile, PROFILE_LINES, weight), "methods",
			 top_json(profile, PROFILE_METHODS, weight));
}

json_t *profile_json(const struct profile *profile)
{
	const int64_t *all = profile_root(profile)->total;

	if (!all[WEIGHT_SAMPLES] && !all[WEIGHT_GC_NS])
		return json_null();
	return json_pack("{so so}", "cpu", weight_json(profile, WEIGHT_SAMPLES), "gc",
			 weight_json(profile, WEIGHT_GC_NS));
}
