#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "output/html/chart_data.h"
#include "output/profile/amount.h"

/* A call with less than one part in this many, of every weight, is too narrow to draw. */
#define NARROWEST_CALL 5000
#define MOST_SOURCE_BYTES 1500000

/* An array by weight type. */
static json_t *weights_json(const struct amount *amounts)
{
	json_t *array = json_array();

	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++)
		json_array_append_new(array, amount_json(amount_shown(amounts, weight), weight));
	return array;
}

static bool is_wide(const struct profile_node *node, const struct profile_node *root)
{
	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++)
		if (amount_shown(node->total, weight) >
		    amount_shown(root->total, weight) / NARROWEST_CALL)
			return true;
	return false;
}

/* Breadth first, so that each call comes after its caller, which it names by index. */
static json_t *calls_json(const struct profile_node *root)
{
	ARRAY(const struct profile_node *) queue = { 0 };
	json_t *calls = json_pack("[{ss so}]", "name", "all", "total", weights_json(root->total));

	*ARRAY_PUSH(queue) = root;
	for (size_t i = 0; i < queue.count; i++) {
		for (const struct profile_node *node = queue.items[i]->first_callee; node;
		     node = node->next_sibling) {
			if (!is_wide(node, root))
				continue;
			json_t *call = json_pack("{so so so}", "caller", json_count((int64_t)i),
						 "name", json_text(node->method->name), "total",
						 weights_json(node->total));
			if (node->line) {
				json_put(call, "file",
					 json_count((int64_t)node->line->file->charge.serial));
				json_put(call, "line", json_count(node->line->number));
			}
			json_array_append_new(calls, call);
			*ARRAY_PUSH(queue) = node;
		}
	}
	free(queue.items);
	return calls;
}

static json_t *file_json(const struct profile_file *file, size_t *source_bytes)
{
	size_t size = file->text ? strlen(file->text) : 0;
	bool fits = *source_bytes + size <= MOST_SOURCE_BYTES;
	json_t *lines = json_array();

	*source_bytes += fits ? size : 0;
	ARRAY_FOR_EACH(line, file->lines)
		json_array_append_new(lines,
				      json_pack("{so so so}", "number", json_count((*line)->number),
						"self", weights_json((*line)->charge.self), "total",
						weights_json((*line)->charge.total)));
	return json_pack("{so so so so so}", "id", json_count((int64_t)file->charge.serial), "name",
			 json_text(file->name), "self", weights_json(file->charge.self), "text",
			 json_text(fits ? file->text : NULL), "lines", lines);
}

static bool has_earlier_weight(const struct profile_file *file, enum weight_type weight)
{
	for (enum weight_type earlier = 0; earlier < weight; earlier++)
		if (amount_shown(file->charge.total, earlier))
			return true;
	return false;
}

/* Each file once. The heaviest come first, so that their text fits in MOST_SOURCE_BYTES. */
static json_t *files_json(const struct profile *profile)
{
	json_t *files = json_array();
	size_t source_bytes = 0;

	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++) {
		struct ranking ranking = profile_rank(profile, PROFILE_FILES,
						      (struct profile_order){ .weight = weight });

		ARRAY_FOR_EACH(file, ranking)
			if (!has_earlier_weight(*file, weight))
				json_array_append_new(files, file_json(*file, &source_bytes));
		free(ranking.items);
	}
	return files;
}

static json_t *types_json(const struct profile *profile)
{
	json_t *types = json_array();

	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++) {
		const struct weight_description *type = &weight_types[weight];
		int64_t all = profile_total(profile, weight);

		if (all)
			json_array_append_new(types, json_pack("{si ss ss ss ss}", "index", weight,
							       "title", type->title, "meaning",
							       type->meaning, "unit",
							       amount_unit(weight), "total",
							       amount_with_unit(all, weight).text));
	}
	return types;
}

json_t *flame_json(const struct profile *profile)
{
	return json_pack("{so so so}", "weights", types_json(profile), "calls",
			 calls_json(profile_root(profile)), "files", files_json(profile));
}
