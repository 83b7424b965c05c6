#include <stdlib.h>

#include "analysis/profile/sampling_error.h"
#include "base/json.h"
#include "output/profile/profile.h"

#define LISTED 20

json_t *profile_rows_json(const struct profile *profile, enum weight_type weight)
{
	static const char *const keys[ROW_COUNT] = {
		[ROW_LINES] = "lines",
		[ROW_NO_LINE] = "no_line",
		[ROW_GC] = "gc",
		[ROW_JIT] = "jit",
		[ROW_NATIVE] = "native",
		[ROW_FAILED] = "failed",
		[ROW_INTERPRETED] = "interpreted",
		[ROW_OUTSIDE_APP] = "outside_app",
	};
	json_t *rows = json_object();

	/* The rows from ROW_GC on are states of a thread, which only samples of time look for. */
	for (enum profile_row row = 0; row < ROW_COUNT; row++)
		if (row == ROW_OUTSIDE_APP ? profile_app(profile, weight) != NULL
					   : row < ROW_GC || weight_types[weight].counts_samples ||
						     profile_row(profile, row, weight))
			json_put(rows, keys[row],
				 amount_json(profile_row(profile, row, weight), weight));
	return rows;
}

static json_t *put_charge(json_t *object, const struct profile *profile,
			  const struct charge *charge, enum weight_type weight)
{
	json_put(object, "self", amount_json(amount_shown(charge->self, weight), weight));
	json_put(object, "total", amount_json(amount_shown(charge->total, weight), weight));
	json_put(object, "self_share_error",
		 json_number(share_error(charge->self, profile_root(profile)->total, weight)));
	json_put(object, "total_share_error",
		 json_number(share_error(charge->total, profile_root(profile)->total, weight)));
	return object;
}

json_t *profile_line_json(const struct profile *profile, const struct profile_line *line,
			  enum weight_type weight)
{
	json_t *object =
		json_pack("{so so so}", "file", json_text(line->file->name), "line",
			  json_count(line->number), "method", json_text(line->method->name));
	json_t *leaves = json_array();

	ARRAY_FOR_EACH(leaf, line->leaves)
		if (amount_shown((*leaf)->self, weight))
			json_array_append_new(
				leaves, json_pack("{so so}", "method",
						  json_text((*leaf)->method->name), "self",
						  amount_json(amount_shown((*leaf)->self, weight),
							      weight)));
	json_put(put_charge(object, profile, &line->charge, weight), "leaves", leaves);
	return object;
}

static json_t *method_json(const struct profile *profile, const struct profile_method *method,
			   enum weight_type weight)
{
	return put_charge(json_pack("{so so}", "method", json_text(method->name), "file",
				    json_text(method->file->name)),
			  profile, &method->charge, weight);
}

static json_t *part_json(const struct profile *profile, const void *item, enum profile_part part,
			 enum weight_type weight)
{
	const struct profile_label *label = item;

	if (part == PROFILE_LABELS)
		return put_charge(json_pack("{so}", "label", json_text(label->name)), profile, item,
				  weight);
	return part == PROFILE_LINES ? profile_line_json(profile, item, weight)
				     : method_json(profile, item, weight);
}

static json_t *top_json(const struct profile *profile, enum profile_part part,
			enum weight_type weight)
{
	struct ranking ranking =
		profile_rank(profile, part, (struct profile_order){ .weight = weight });
	json_t *array = json_array();

	for (size_t i = 0; i < ranking.count && i < LISTED; i++) {
		const void *item = ranking.items[i];

		if (amount_shown(((const struct charge *)item)->self, weight))
			json_array_append_new(array, part_json(profile, item, part, weight));
	}
	free(ranking.items);
	return array;
}

static json_t *branches_json(const struct profile *profile, enum weight_type weight)
{
	struct ranking ranking = profile_rank_branches(profile, weight);
	json_t *array = json_array();

	for (size_t i = 0; i < ranking.count && i < LISTED; i++)
		json_array_append_new(array, method_json(profile, ranking.items[i], weight));
	free(ranking.items);
	return array;
}

static json_t *weight_json(const struct profile *profile, enum weight_type weight)
{
	static const char *const total_keys[] = {
		[AMOUNT_SAMPLES] = "samples",
		[AMOUNT_MS] = "total_ms",
		[AMOUNT_BYTES] = "total_bytes",
		[AMOUNT_COUNT] = "total",
	};
	int64_t all = profile_total(profile, weight);

	if (!all)
		return json_null();

	json_t *object =
		json_pack("{so so so so}", total_keys[amount_style(weight)],
			  amount_json(all, weight), "rows", profile_rows_json(profile, weight),
			  "lines", top_json(profile, PROFILE_LINES, weight), "methods",
			  top_json(profile, PROFILE_METHODS, weight));
	json_put(object, "methods_by_total", branches_json(profile, weight));
	json_put(object, "app", json_text(profile_app(profile, weight)));
	if (weight_types[weight].label_name)
		json_put(object, "labels", top_json(profile, PROFILE_LABELS, weight));
	return object;
}

json_t *profile_json(const struct profile *profile)
{
	if (profile_is_empty(profile))
		return json_null();

	json_t *object = json_object();
	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++)
		json_put(object, weight_types[weight].name, weight_json(profile, weight));
	return object;
}
