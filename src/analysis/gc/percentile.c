/* Each pass counts the values in equal slices of a range, and narrows it to the wanted slice. */
#include "analysis/gc/percentile.h"

#include "model/measure.h"

#define SLICES 512
#define MOST_PASSES 8 /* Each pass settles 9 bits, so this covers 64. */
/*
 * Up to this many values, sorting is faster than a pass. That matters for logs of many short runs.
 */
#define FEW 64
#define MOST_GATHERED (1 << 18)

struct few_values {
	int64_t sorted[FEW];
	size_t count;
};

struct pass {
	bool done;
	uint64_t low, width;
	unsigned shift;
	int64_t counts[SLICES];
};

/* A log's rounding makes long rows of equal values, which are counted at once. */
static void count_slices(void *context, const int64_t *values, size_t count)
{
	struct pass *pass = context;
	uint64_t low = pass->low, width = pass->width;
	unsigned shift = pass->shift;

	for (size_t i = 0, end; i < count; i = end) {
		uint64_t offset = (uint64_t)values[i] - low;
		for (end = i + 1; end < count && values[end] == values[i];)
			end++;
		if (offset <= width)
			pass->counts[offset >> shift] += (int64_t)(end - i);
	}
}

static bool make_pass(const struct population *population, uint64_t low, uint64_t width,
		      struct pass *pass)
{
	if (pass->done && pass->low == low && pass->width == width)
		return true;
	*pass = (struct pass){ .low = low, .width = width };
	while (width >> pass->shift >= SLICES)
		pass->shift++;
	ARRAY_FOR_EACH(list, population->lists)
		if (!spill_visit(population->file, *list, count_slices, pass))
			return false;
	pass->done = true;
	return true;
}

static int64_t rank_of(const struct population *population, int64_t millionths)
{
	return measure_max(1, (population->count * millionths + 999999) / 1000000);
}

static void insert_values(void *context, const int64_t *values, size_t count)
{
	struct few_values *few = context;

	for (size_t i = 0; i < count && few->count < FEW; i++) {
		size_t place = few->count++;

		for (; place && few->sorted[place - 1] > values[i]; place--)
			few->sorted[place] = few->sorted[place - 1];
		few->sorted[place] = values[i];
	}
}

static bool sort_if_few(const struct population *population, struct few_values *few)
{
	few->count = 0;
	if (population->count <= 0 || population->count > FEW)
		return false;
	ARRAY_FOR_EACH(list, population->lists)
		if (!spill_visit(population->file, *list, insert_values, few))
			return false;
	return (int64_t)few->count == population->count;
}

/*
 * `passes` holds the counts from the previous percentile, which are reused if their range is equal.
 */
static int64_t find(const struct population *population, int64_t millionths, struct pass *passes)
{
	int64_t rank = rank_of(population, millionths);
	uint64_t low = 0, width = (uint64_t)population->max;

	if (population->count <= 0)
		return UNMEASURED;
	if (rank >= population->count)
		return population->max;
	for (struct pass *pass = passes; width; pass++) {
		size_t slice = 0;

		if (!make_pass(population, low, width, pass))
			return UNMEASURED;
		while (slice < SLICES - 1 && pass->counts[slice] < rank)
			rank -= pass->counts[slice++];
		low += (uint64_t)slice << pass->shift;
		width = (UINT64_C(1) << pass->shift) - 1;
	}
	return (int64_t)low;
}

static void find_all(const struct population *population, const int64_t *millionths, size_t count,
		     int64_t *values)
{
	struct pass passes[MOST_PASSES];
	struct few_values few;
	bool is_sorted = sort_if_few(population, &few);

	for (size_t i = 0; i < MOST_PASSES; i++)
		passes[i].done = false;
	for (size_t i = 0; i < count; i++)
		values[i] = is_sorted ? few.sorted[rank_of(population, millionths[i]) - 1]
				      : find(population, millionths[i], passes);
}

static void gather(void *context, const int64_t *values, size_t count)
{
	struct spill_list *all = context;

	for (size_t i = 0; i < count; i++)
		*ARRAY_PUSH(all->recent) = values[i];
}

void percentiles_exact(const struct population *population, const int64_t *millionths, size_t count,
		       int64_t *values)
{
	CLEANUP(spill_list_deinit) struct spill_list all = { 0 };
	const struct spill_list *only = &all;
	struct population gathered = *population;
	/* With thousands of short lists, each pass would spend its time on cache misses. */
	bool is_gathered = population->lists.count > FEW && population->count <= MOST_GATHERED;

	for (size_t i = 0; is_gathered && i < population->lists.count; i++)
		is_gathered =
			spill_visit(population->file, population->lists.items[i], gather, &all);
	gathered.lists.items = &only;
	gathered.lists.count = 1;
	find_all(is_gathered ? &gathered : population, millionths, count, values);
}
