#include "compare/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct iteration iteration_unmeasured(void)
{
	struct iteration iteration;

	for (size_t f = 0; f < FIELD_COUNT; f++)
		iteration.values[f] = NAN;
	return iteration;
}

void iteration_derive(struct iteration *iteration)
{
	double *values = iteration->values;

	for (size_t clock = CLOCK_KIND_WALL; clock <= CLOCK_KIND_CPU; clock++) {
		double rest = values[FIELD_TIME_MS + clock] - values[FIELD_PAUSE_MS + clock];

		values[FIELD_WITHOUT_GC_MS + clock] = rest >= 0 ? rest : NAN;
	}
}

void timed_collection_put_work(struct timed_collection *collection, const struct gc_work *work)
{
	double *values = collection->values;

	values[FIELD_MARKED_OBJECTS] = gc_work_per_collection(work, work->marked_objects);
	values[FIELD_PROMOTED_OBJECTS] = gc_work_per_collection(work, work->promoted_objects);
	values[FIELD_REMEMBERED_OBJECTS] = gc_work_per_collection(work, work->remembered_objects);
	values[FIELD_OBJECT_MARK_NS] = gc_work_per_object(work, work->mark.wall_ns);
	values[FIELD_OBJECT_MARK_CPU_NS] = gc_work_per_object(work, work->mark.cpu_ns);
}

void fields_put_cost(double *values, size_t field, struct cost cost)
{
	values[field] = ms_or_nan(cost.wall_ns);
	values[field + CLOCK_KIND_CPU] = ms_or_nan(cost.cpu_ns);
}

double ms_or_nan(int64_t ns)
{
	return count_or_nan(ns) / NS_PER_MS;
}

double count_or_nan(int64_t count)
{
	return measured(count) ? (double)count : NAN;
}

struct run run_new(void)
{
	return (struct run){ .peak_rss_bytes = NAN, .final_rss_bytes = NAN };
}

void run_deinit(struct run *run)
{
	json_decref(run->jit_stats);
	free(run->description);
	free(run->iterations.items);
	free(run->collections.items);
	free(run->pools.items);
	allocation_lines_deinit(&run->allocation_lines);
	function_times_deinit(&run->functions);
}

static size_t find_or_add(struct strings *list, const char *text)
{
	size_t index = strings_find(list, text);

	if (index == list->count)
		strings_add(list, text);
	return index;
}

size_t results_benchmark(struct results *results, const char *name)
{
	return find_or_add(&results->benchmarks, name);
}

size_t results_side(struct results *results, const char *name, const char *command)
{
	size_t side = find_or_add(&results->sides, name);

	if (side == results->commands.count)
		strings_add(&results->commands, command);
	else if (strcmp(results->commands.items[side], command) != 0)
		results_remark(
			&results->notes,
			"The files give %s different commands; its rounds are pooled by name.",
			name);
	return side;
}

void results_remark(struct strings *list, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	CLEANUP_FREE char *text = must_vformat(format, args);
	va_end(args);
	find_or_add(list, text);
}

void results_deinit(struct results *results)
{
	ARRAY_FOR_EACH(run, results->runs)
		run_deinit(run);
	ARRAY_FOR_EACH(failure, results->failures) {
		free(failure->reason);
		free(failure->stderr_text);
	}
	free(results->runs.items);
	free(results->failures.items);
	strings_clear(&results->benchmarks);
	strings_clear(&results->sides);
	strings_clear(&results->commands);
	strings_clear(&results->methods);
	strings_clear(&results->notes);
}

struct run_list results_runs_of(const struct results *results, size_t benchmark, size_t side)
{
	struct run_list list = { 0 };

	ARRAY_FOR_EACH(run, results->runs)
		if (run->benchmark == benchmark && run->side == side)
			*ARRAY_PUSH(list) = run;
	return list;
}

void run_list_deinit(struct run_list *list)
{
	free((void *)list->items);
}

bool run_lists_pair(struct run_list *a, struct run_list *b)
{
	struct run_list shared_a = { 0 }, shared_b = { 0 };

	for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
		int64_t round_a = a->items[i]->round, round_b = b->items[j]->round;

		if (round_a == round_b) {
			*ARRAY_PUSH(shared_a) = a->items[i];
			*ARRAY_PUSH(shared_b) = b->items[j];
		}
		i += round_a <= round_b;
		j += round_b <= round_a;
	}

	bool paired = shared_a.count >= 2;
	run_list_deinit(paired ? a : &shared_a);
	run_list_deinit(paired ? b : &shared_b);
	if (paired) {
		*a = shared_a;
		*b = shared_b;
	}
	return paired;
}
