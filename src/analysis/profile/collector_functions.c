#include "analysis/profile/collector_functions.h"

#include <stdlib.h>

#include "base/text.h"

static struct collector_function *function_at(struct collector_functions *functions,
					      const struct profile_node *node)
{
	const char *name = node->method->name;
	struct collector_function *function =
		dictionary_find(&functions->by_name, name, strlen(name) + 1);

	if (!function) {
		function = dictionary_add(&functions->by_name, name, strlen(name) + 1,
					  sizeof(*function));
		function->name = name;
	}
	return function;
}

static void add_to_part(int64_t *sums, enum collector_part part, const struct amount *amounts)
{
	measure_add(&sums[part], amounts[WEIGHT_TYPE_NATIVE].weight);
	measure_add(&sums[ALL_PARTS], amounts[WEIGHT_TYPE_NATIVE].weight);
}

static struct collector_caller *caller_of(struct collector_function *function,
					  const struct collector_function *calling)
{
	ARRAY_FOR_EACH(caller, function->callers)
		if (caller->function == calling)
			return caller;

	struct collector_caller *caller = ARRAY_PUSH(function->callers);
	caller->function = calling;
	return caller;
}

static void enter(struct collector_functions *functions, const struct profile_node *top,
		  const struct profile_node *node, enum collector_part part)
{
	struct collector_function *function = function_at(functions, node);

	add_to_part(function->self_ns, part, node->self);
	if (node->caller == top && node->line)
		measure_add(&functions->with_lines_ns, node->total[WEIGHT_TYPE_NATIVE].weight);
	if (function->open_calls++)
		return;
	add_to_part(function->total_ns, part, node->total);
	if (node->caller != top)
		measure_add(&caller_of(function, function_at(functions, node->caller))->total_ns,
			    node->total[WEIGHT_TYPE_NATIVE].weight);
}

/* Without recursion: a recording may hold a stack of any depth. */
static void add_part(struct collector_functions *functions, const struct profile_node *top,
		     enum collector_part part)
{
	const struct profile_node *node = top->first_callee;

	add_to_part(functions->sampled_ns, part, top->total);
	measure_add(&functions->samples, top->total[WEIGHT_TYPE_NATIVE].samples);
	while (node && node != top) {
		enter(functions, top, node, part);
		if (node->first_callee) {
			node = node->first_callee;
			continue;
		}
		for (; node != top; node = node->caller) {
			function_at(functions, node)->open_calls--;
			if (node->next_sibling) {
				node = node->next_sibling;
				break;
			}
		}
	}
}

static int compare_times(int64_t left_ns, int64_t right_ns)
{
	return (left_ns < right_ns) - (left_ns > right_ns);
}

static int compare_functions(const void *a, const void *b)
{
	const struct collector_function *left = *(void *const *)a, *right = *(void *const *)b;

	return compare_times(left->self_ns[ALL_PARTS], right->self_ns[ALL_PARTS]) ?:
	       compare_times(left->total_ns[ALL_PARTS], right->total_ns[ALL_PARTS]) ?:
										      strcmp(left->name, right->name);
}

static int compare_callers(const void *a, const void *b)
{
	const struct collector_caller *left = a, *right = b;

	return compare_times(left->total_ns, right->total_ns)
		       ?: strcmp(left->function->name, right->function->name);
}

struct collector_functions collector_functions_of(const struct profile *profile)
{
	struct collector_functions functions = { 0 };

	for (const struct profile_node *top = profile_root(profile)->first_callee; top;
	     top = top->next_sibling)
		for (enum collector_part part = 0; part < PART_COUNT; part++)
			if (top->total[WEIGHT_TYPE_NATIVE].weight &&
			    text_equal(top->method->name, collector_parts[part].frame))
				add_part(&functions, top, part);
	ARRAY_FOR_EACH(value, functions.by_name.values) {
		struct collector_function *function = *value;

		if (function->callers.count)
			qsort(function->callers.items, function->callers.count,
			      sizeof(*function->callers.items), compare_callers);
	}
	if (functions.by_name.values.count)
		qsort(functions.by_name.values.items, functions.by_name.values.count,
		      sizeof(void *), compare_functions);
	return functions;
}

void collector_functions_deinit(struct collector_functions *functions)
{
	ARRAY_FOR_EACH(value, functions->by_name.values)
		free(((struct collector_function *)*value)->callers.items);
	dictionary_deinit(&functions->by_name);
}
