/*
 * A real position follows only a few others, however often its loop is unrolled. The one that a
 * loop jumps back from may follow many, but has few instructions. A catch-all is past both limits.
 * In a small method it has few positions to follow, and can only be suspected.
 */
#include "jvm/walk/catch_all_search.h"

#include <stdlib.h>

#include "wire/hash.h"

#define FEWEST_PREDECESSORS 14
#define LEAD_OVER_THE_NEXT 3
#define LEAST_PERCENT_OF_CODE 10
#define FEWEST_PREDECESSORS_OF_SUSPECT 10
#define LEAST_PERCENT_OF_SUSPECT 15

struct succession {
	uint64_t position, predecessor;
	const PCStackInfo *stack;
	size_t bytes;
};

struct candidate {
	const PCStackInfo *stack;
	size_t predecessors, bytes;
};

uint64_t position_hash(const PCStackInfo *stack)
{
	uint64_t hash = HASH_SEED;

	for (jint i = 0; i < stack->numstackframes; i++)
		hash = hash_word(hash_word(hash, (uintptr_t)stack->methods[i]),
				 (uint64_t)stack->bcis[i]);
	return hash;
}

static int by_position(const void *left, const void *right)
{
	const struct succession *a = left, *b = right;

	if (a->position != b->position)
		return a->position < b->position ? -1 : 1;
	return (a->predecessor > b->predecessor) - (a->predecessor < b->predecessor);
}

/* Gives the position with the most predecessors, and how many the next has. */
static struct candidate find_leader(const struct succession *sorted, size_t count, size_t *next)
{
	struct candidate leader = { 0 }, current = { 0 };
	size_t runner_up = 0;

	for (size_t i = 0; i < count; i++) {
		current.predecessors +=
			!current.stack || sorted[i].predecessor != sorted[i - 1].predecessor;
		current.stack = sorted[i].stack;
		current.bytes += sorted[i].bytes;
		if (i + 1 < count && sorted[i + 1].position == sorted[i].position)
			continue;
		if (current.predecessors > leader.predecessors) {
			runner_up = leader.predecessors;
			leader = current;
		} else if (current.predecessors > runner_up) {
			runner_up = current.predecessors;
		}
		current = (struct candidate){ 0 };
	}
	*next = runner_up;
	return leader;
}

const PCStackInfo *catch_all_search(const jvmtiCompiledMethodLoadInlineRecord *record,
				    const void *start, bool *certain)
{
	size_t count = (size_t)record->numpcs, code_bytes = 0, runner_up;
	struct succession *all =
		record->numpcs >= 2 * FEWEST_PREDECESSORS ? calloc(count, sizeof(*all)) : NULL;

	if (!all)
		return NULL;
	for (size_t i = 0; i < count; i++) {
		const PCStackInfo *stack = &record->pcinfo[i];
		size_t end = (uintptr_t)stack->pc - (uintptr_t)start;
		all[i] = (struct succession){ position_hash(stack), i ? all[i - 1].position : 0,
					      stack, end - code_bytes };
		code_bytes = end;
	}
	qsort(all, count, sizeof(*all), by_position);
	struct candidate leader = find_leader(all, count, &runner_up);
	free(all);
	*certain = leader.predecessors >= FEWEST_PREDECESSORS &&
		   leader.predecessors >= LEAD_OVER_THE_NEXT * runner_up &&
		   100 * leader.bytes >= LEAST_PERCENT_OF_CODE * code_bytes;
	if (!*certain && (leader.predecessors < FEWEST_PREDECESSORS_OF_SUSPECT ||
			  100 * leader.bytes < LEAST_PERCENT_OF_SUSPECT * code_bytes))
		return NULL;
	return leader.stack->numstackframes ? leader.stack : NULL;
}
