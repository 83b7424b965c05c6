/* Charges the samples of the call tree to files, lines and methods, and ranks those. */
#include <stdlib.h>

#include "analysis/profile/app.h"
#include "analysis/profile/tree.h"
#include "base/text.h"

static void add_weights(struct amount *sums, const struct amount *parts)
{
	for (size_t type = 0; type < WEIGHT_TYPE_COUNT; type++)
		amount_add(&sums[type], parts[type]);
}

static void add_latest_snapshots(struct profile *profile)
{
	ARRAY_FOR_EACH(state, profile->by_process)
		for (enum weight_type type = 0; type < WEIGHT_TYPE_COUNT; type++)
			ARRAY_FOR_EACH(sample, state->snapshots[type].samples)
				profile_add_sample(profile, type, *sample);
}

void profile_set_app(struct profile *profile, const char *folder)
{
	profile->app_typed = must_strdup(folder);
}

static void find_app(struct profile *profile)
{
	if (!profile->app_typed)
		profile->app_typed = app_folder_guess(&profile->parts[PROFILE_FILES]);
	if (!profile->app_typed || text_equal(profile->app_typed, APP_EVERYTHING))
		return;
	profile->app = app_folder_resolve(profile->app_typed);
	ARRAY_FOR_EACH(value, profile->parts[PROFILE_FILES].values) {
		struct profile_file *file = *value;

		file->is_app = app_holds(profile->app_typed, profile->app, file->name);
	}
	ARRAY_FOR_EACH(value, profile->nodes.values) {
		struct profile_node *node = *value;
		bool is_app = node->line && node->line->file->is_app;

		node->app_node = is_app ? node : node->caller->app_node;
		node->via = is_app ? NULL : node->caller->via ?: node->line ? node : NULL;
		for (enum weight_type type = 0; node->app_node && type < WEIGHT_TYPE_COUNT; type++)
			profile->charges_app[type] |= amount_shown(node->self, type) > 0;
	}
}

static void add_leaf(struct profile *profile, struct profile_line *line,
		     const struct profile_method *method, enum weight_type type,
		     struct amount amount)
{
	const void *key[] = { line, method };
	struct profile_leaf *leaf = intern(&profile->leaves, key, sizeof(key), sizeof(*leaf));

	if (!leaf->method) {
		leaf->method = method;
		*ARRAY_PUSH(line->leaves) = leaf;
	}
	amount_add(&leaf->self[type], amount);
}

static void charge_self(struct profile *profile, const struct profile_node *node,
			enum weight_type type)
{
	const struct profile_node *charged = node_charged(profile, node, type);
	struct amount amount = node->self[type];

	if (!charged) {
		struct amount *lines = &profile->rows[ROW_LINES][type];

		amount_add(&profile->rows[ROW_OUTSIDE_APP][type], amount);
		*lines = (struct amount){ lines->samples - amount.samples,
					  lines->weight - amount.weight,
					  lines->squares - amount.squares };
		return;
	}
	amount_add(&charged->line->charge.self[type], amount);
	amount_add(&charged->line->file->charge.self[type], amount);
	amount_add(&charged->method->charge.self[type], amount);
	if (profile->charges_app[type] && node->via)
		add_leaf(profile, charged->line, node->via->method, type, amount);
	else if (node->method->type == FRAME_RUNTIME)
		add_leaf(profile, charged->line, node->method, type, amount);
}

/* In a recursion only the outermost call counts, since its total includes the inner calls. */
static void pass_through(const struct profile_node *node, bool entering)
{
	struct charge *charges[] = { &node->method->charge, node->line ? &node->line->charge : NULL,
				     node->line ? &node->line->file->charge : NULL };

	for (size_t i = 0; i < ARRAY_SIZE(charges) && charges[i]; i++) {
		if (!entering)
			charges[i]->open_calls--;
		else if (!charges[i]->open_calls++)
			add_weights(charges[i]->total, node->total);
	}
}

/* Without recursion: a recording may hold a stack of any depth. */
static void charge_totals(const struct profile_node *root)
{
	const struct profile_node *node = root->first_callee;

	while (node) {
		pass_through(node, true);
		if (node->first_callee) {
			node = node->first_callee;
			continue;
		}
		for (; node != root; node = node->caller) {
			pass_through(node, false);
			if (node->next_sibling)
				break;
		}
		node = node->next_sibling;
	}
}

static int compare_numbers(const void *a, const void *b)
{
	const struct profile_line *const *left = a, *const *right = b;

	return ((*left)->number > (*right)->number) - ((*left)->number < (*right)->number);
}

void profile_finish(struct profile *profile)
{
	add_latest_snapshots(profile);
	find_app(profile);
	/* A callee is made after its caller, so in reverse order its total is complete first. */
	for (size_t i = profile->nodes.values.count; i--;) {
		struct profile_node *node = profile->nodes.values.items[i];

		add_weights(node->total, node->self);
		add_weights(node->caller->total, node->total);
		for (enum weight_type type = 0; node->charged_to && type < WEIGHT_TYPE_COUNT;
		     type++)
			if (node->self[type].samples || node->self[type].weight)
				charge_self(profile, node, type);
	}
	add_weights(profile->root.total, profile->root.self);
	charge_totals(&profile->root);
	ARRAY_FOR_EACH(value, profile->parts[PROFILE_FILES].values) {
		struct profile_file *file = *value;

		if (file->lines.count)
			qsort(file->lines.items, file->lines.count, sizeof(*file->lines.items),
			      compare_numbers);
	}
}

const struct profile_node *profile_root(const struct profile *profile)
{
	return &profile->root;
}

int64_t profile_total(const struct profile *profile, enum weight_type weight)
{
	return amount_shown(profile->root.total, weight);
}

const char *profile_app(const struct profile *profile, enum weight_type weight)
{
	return profile->charges_app[weight] ? profile->app : NULL;
}

const struct amount *profile_row_amounts(const struct profile *profile, enum profile_row row)
{
	return profile->rows[row];
}

const struct profile_method *profile_line_mostly(const struct profile_line *line,
						 enum weight_type weight)
{
	ARRAY_FOR_EACH(leaf, line->leaves)
		if (amount_shown((*leaf)->self, weight) >
		    amount_shown(line->charge.self, weight) / 2)
			return (*leaf)->method;
	return NULL;
}

bool profile_is_empty(const struct profile *profile)
{
	for (enum weight_type weight = 0; weight < WEIGHT_TYPE_COUNT; weight++)
		if (profile_total(profile, weight))
			return false;
	return true;
}

int64_t profile_row(const struct profile *profile, enum profile_row row, enum weight_type weight)
{
	return amount_shown(profile->rows[row], weight);
}

const char *profile_row_name(enum profile_row row)
{
	static const char *const names[ROW_COUNT] = {
		[ROW_LINES] = "source lines",
		[ROW_NO_LINE] = "no source line",
		[ROW_GC] = "garbage collection",
		[ROW_JIT] = "JIT compilation",
		[ROW_NATIVE] = "native code",
		[ROW_FAILED] = "failed stack walks",
		[ROW_INTERPRETED] = "interpreted by JRuby",
		[ROW_OUTSIDE_APP] = "outside the application",
	};

	return names[row];
}

static int compare_charges(const void *a, const void *b, void *context)
{
	const struct charge *left = *(const void *const *)a, *right = *(const void *const *)b;
	struct profile_order order = *(struct profile_order *)context;

	for (int round = 0; round < 2; round++, order.total = !order.total)
		if (charge_amount(left, order) != charge_amount(right, order))
			return charge_amount(left, order) < charge_amount(right, order) ? 1 : -1;
	return (left->serial > right->serial) - (left->serial < right->serial);
}

struct ranking profile_rank(const struct profile *profile, enum profile_part part,
			    struct profile_order order)
{
	const struct dictionary *all = &profile->parts[part];
	struct ranking ranking = { .items = must_calloc(all->values.count + 1, sizeof(void *)) };

	ARRAY_FOR_EACH(value, all->values)
		if (amount_shown(((const struct charge *)*value)->total, order.weight))
			ranking.items[ranking.count++] = *value;
	qsort_r(ranking.items, ranking.count, sizeof(void *), compare_charges, &order);
	return ranking;
}
