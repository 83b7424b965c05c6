/*
 * All weight types and processes share one tree of calls. Call 0 is its root, and every other call
 * comes after its caller. For each weight type a process lists the amounts that end in a call, and
 * the page adds up the totals.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "output/html/chart_data.h"
#include "output/html/report_tabs.h"
#include "output/html/source_data.h"
#include "output/profile/amount.h"

/* A call or line with less than one part in this many is left out. */
#define FINEST_PARTS 5000
/* Each process gets a coarser tree if they would otherwise have more parts than this in all. */
#define MOST_PARTS_OF_PROCESSES 20000

struct call_tree {
	struct dictionary frame_indexes, call_indexes; /* Of size_t. */
	json_t *frames;
	json_t *calls; /* Two numbers for each call after the root: its caller and its frame. */
	struct page_sources sources;
};

/* The samples of one weight type, in one process or in all. */
struct samples {
	const struct profile *profile;
	enum weight_type weight;
	int64_t parts;
};

static bool is_wide(const struct samples *samples, const struct amount *amounts)
{
	return amount_shown(amounts, samples->weight) >
	       profile_total(samples->profile, samples->weight) / samples->parts;
}

static size_t add_frame(struct call_tree *tree, const struct profile_node *node)
{
	size_t file = node->line ? page_sources_add(&tree->sources, node->line->file) : 0;
	int64_t line = node->line ? node->line->number : 0;
	CLEANUP_FREE char *key = must_format("%zu %" PRId64 " %s", file, line, node->method->name);
	size_t *index = dictionary_find(&tree->frame_indexes, key, strlen(key));

	if (index)
		return *index;

	json_t *frame = json_pack("{so}", "name", json_text(node->method->name));
	if (node->line) {
		json_put(frame, "file", json_count((int64_t)file));
		json_put(frame, "line", json_count(line));
	}
	index = dictionary_add(&tree->frame_indexes, key, strlen(key), sizeof(*index));
	*index = json_array_size(tree->frames);
	json_array_append_new(tree->frames, frame);
	return *index;
}

static size_t add_call(struct call_tree *tree, size_t caller, const struct profile_node *node)
{
	const size_t key[] = { caller, add_frame(tree, node) };
	size_t *index = dictionary_find(&tree->call_indexes, key, sizeof(key));

	if (!index) {
		index = dictionary_add(&tree->call_indexes, key, sizeof(key), sizeof(*index));
		*index = tree->call_indexes.values.count;
		json_array_append_new(tree->calls, json_count((int64_t)key[0]));
		json_array_append_new(tree->calls, json_count((int64_t)key[1]));
	}
	return *index;
}

/* Puts "ends", as pairs of a call and an amount. What narrow calls have ends in their callers. */
static void put_ends(json_t *object, struct call_tree *tree, const struct samples *samples)
{
	struct visit {
		const struct profile_node *node;
		size_t call;
	};
	ARRAY(struct visit) queue = { 0 };
	json_t *ends = json_array();
	int64_t narrow = 0;

	ARRAY_PUSH(queue)->node = profile_root(samples->profile);
	for (size_t i = 0; i < queue.count; i++) {
		struct visit visit = queue.items[i];
		int64_t amount = amount_shown(visit.node->self, samples->weight);

		for (const struct profile_node *node = visit.node->first_callee; node;
		     node = node->next_sibling) {
			if (is_wide(samples, node->total)) {
				*ARRAY_PUSH(queue) =
					(struct visit){ node, add_call(tree, visit.call, node) };
				continue;
			}
			measure_add(&amount, amount_shown(node->total, samples->weight));
			measure_add(&narrow, amount_shown(node->total, samples->weight));
		}
		if (amount)
			json_array_append_new(ends,
					      json_pack("[oo]", json_count((int64_t)visit.call),
							amount_json(amount, samples->weight)));
	}
	free(queue.items);
	json_put(object, "ends", ends);
	json_put(object, "narrow", amount_json(narrow, samples->weight));
}

static json_t *shown_json(const struct samples *samples, const struct amount *amounts)
{
	return amount_json(amount_shown(amounts, samples->weight), samples->weight);
}

/* Each line is its number, its self and its total. */
static json_t *file_json(struct call_tree *tree, const struct samples *samples,
			 const struct profile_file *file)
{
	size_t index = page_sources_add(&tree->sources, file);
	json_t *lines = json_array();

	ARRAY_FOR_EACH(line, file->lines) {
		const struct charge *charge = &(*line)->charge;

		if (!is_wide(samples, charge->total))
			continue;
		page_sources_want(&tree->sources, index, (*line)->number);
		json_array_append_new(lines, json_pack("[ooo]", json_count((*line)->number),
						       shown_json(samples, charge->self),
						       shown_json(samples, charge->total)));
	}
	return json_pack("{so so so}", "file", json_count((int64_t)index), "self",
			 shown_json(samples, file->charge.self), "lines", lines);
}

static json_t *samples_json(struct call_tree *tree, const struct samples *samples)
{
	struct ranking ranking = profile_rank(samples->profile, PROFILE_FILES,
					      (struct profile_order){ .weight = samples->weight });
	int64_t all = profile_total(samples->profile, samples->weight);
	json_t *files = json_array();

	ARRAY_FOR_EACH(item, ranking) {
		const struct profile_file *file = *item;

		if (is_wide(samples, file->charge.total))
			json_array_append_new(files, file_json(tree, samples, file));
	}
	free(ranking.items);

	json_t *object = json_pack("{ss so}", "total", amount_with_unit(all, samples->weight).text,
				   "files", files);
	put_ends(object, tree, samples);
	return object;
}

/* By the name of each weight type that has samples. */
static json_t *profile_samples_json(struct call_tree *tree, const struct profile *profile,
				    int64_t parts)
{
	json_t *object = json_object();

	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++)
		if (profile_total(profile, weight))
			json_put(object, weight_types[weight].name,
				 samples_json(tree, &(struct samples){ profile, weight, parts }));
	return object;
}

static json_t *types_json(const struct profile *profile)
{
	json_t *types = json_array();

	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++) {
		const struct weight_description *type = &weight_types[weight];

		if (profile_total(profile, weight))
			json_array_append_new(
				types,
				json_pack("{ss ss ss ss ss sb sb}", "name", type->name, "title",
					  type->title, "meaning", type->meaning, "unit",
					  amount_unit(weight), "tab", report_tab_of_weight(weight),
					  "has_app", profile_app(profile, weight) != NULL,
					  "is_native", type->is_native));
	}
	return types;
}

/* Only the profile of all processes has the files' texts. The heaviest come first, to fit in. */
static void add_files(struct page_sources *sources, const struct profile *profile)
{
	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++) {
		struct ranking ranking = profile_rank(profile, PROFILE_FILES,
						      (struct profile_order){ .weight = weight });

		ARRAY_FOR_EACH(file, ranking)
			page_sources_add(sources, *file);
		free(ranking.items);
	}
}

json_t *flame_json(const struct summary *summary, const struct process_summaries *processes)
{
	struct call_tree tree = { .frames = json_array(), .calls = json_array() };
	int64_t parts = MOST_PARTS_OF_PROCESSES / measure_max((int64_t)processes->count, 1);
	size_t count = summary_process_count(summary);
	json_t *samples = json_object();

	add_files(&tree.sources, summary_profile(summary));
	json_put(samples, "all",
		 profile_samples_json(&tree, summary_profile(summary), FINEST_PARTS));
	for (size_t i = 0; count > 1 && i < count; i++) {
		int64_t id = summary_process(summary, i)->process.id;
		const struct summary *own = process_summary(processes, id);

		if (own)
			json_put(samples, label_format("%" PRId64, id).text,
				 profile_samples_json(&tree, summary_profile(own),
						      measure_min(parts, FINEST_PARTS)));
	}

	json_t *object =
		json_pack("{so so so so so}", "weights", types_json(summary_profile(summary)),
			  "frames", tree.frames, "calls", tree.calls, "files",
			  page_sources_json(&tree.sources), "samples", samples);
	dictionary_deinit(&tree.frame_indexes);
	dictionary_deinit(&tree.call_indexes);
	page_sources_deinit(&tree.sources);
	return object;
}
