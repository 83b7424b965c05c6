/* Ranks methods by total. Most of a framework's top methods only pass their time on to the next. */
#include <stdlib.h>

#include "analysis/profile/tree.h"

/* A method with this much of its total in one callee adds nothing to that callee's row. */
#define PASSED_ON_PERCENT 90

struct call {
	const struct profile_method *caller;
	int64_t amount;
};

static void add_up_calls(const struct profile *profile, enum weight_type weight,
			 struct dictionary *calls)
{
	ARRAY_FOR_EACH(value, profile->nodes.values) {
		const struct profile_node *node = *value;
		const struct profile_node *caller = node_charged(profile, node->caller, weight);

		if (node_charged(profile, node, weight) != node || !caller ||
		    caller->method == node->method)
			continue;

		const void *key[] = { caller->method, node->method };
		struct call *call = intern(calls, key, sizeof(key), sizeof(*call));
		call->caller = caller->method;
		call->amount += amount_shown(node->total, weight);
	}
}

struct ranking profile_rank_branches(const struct profile *profile, enum weight_type weight)
{
	struct profile_order order = { .weight = weight, .total = true };
	struct ranking ranking = profile_rank(profile, PROFILE_METHODS, order);
	CLEANUP(dictionary_deinit) struct dictionary calls = { 0 };
	CLEANUP_FREE bool *passes_on =
		must_calloc(profile->parts[PROFILE_METHODS].values.count + 1, sizeof(bool));
	size_t kept = 0;

	add_up_calls(profile, weight, &calls);
	ARRAY_FOR_EACH(value, calls.values) {
		const struct call *call = *value;

		passes_on[call->caller->charge.serial] |=
			(double)call->amount * 100 >=
			(double)charge_amount(&call->caller->charge, order) * PASSED_ON_PERCENT;
	}
	ARRAY_FOR_EACH(item, ranking) {
		const struct profile_method *method = *item;

		/* Ruby's outermost frame names the script again, as it was typed, and has no line.
		 */
		if (method->type == FRAME_SOURCE && method->file && method->file->lines.count &&
		    !passes_on[method->charge.serial] &&
		    (method->file->is_app || !profile->charges_app[weight]))
			ranking.items[kept++] = method;
	}
	ranking.count = kept;
	return ranking;
}
