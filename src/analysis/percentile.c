/* Each pass counts the values in equal slices of a range, and narrows it to the wanted slice. */
#include "analysis/percentile.h"

#include "model/measure.h"

#define SLICES 512

struct pass {
	uint64_t low, width;
	unsigned shift;
	int64_t counts[SLICES];
};

static void count_slices(void *context, const int64_t *values, size_t count)
{
	struct pass *pass = context;

	for (size_t i = 0; i < count; i++) {
		uint64_t offset = (uint64_t)values[i] - pass->low;

		if (offset <= pass->width)
			pass->counts[offset >> pass->shift]++;
	}
}

int64_t percentile_exact(const struct population *population, int64_t millionths)
{
	int64_t rank = measure_max(1, (population->count * millionths + 999999) / 1000000);
	uint64_t low = 0, width = (uint64_t)population->max;

	if (population->count <= 0)
		return UNMEASURED;
	if (rank >= population->count)
		return population->max;
	while (width) {
		struct pass pass = { .low = low, .width = width };
		size_t slice = 0;

		while (width >> pass.shift >= SLICES)
			pass.shift++;
		ARRAY_FOR_EACH(list, population->lists)
			if (!spill_visit(population->file, *list, count_slices, &pass))
				return UNMEASURED;
		while (slice < SLICES - 1 && pass.counts[slice] < rank)
			rank -= pass.counts[slice++];
		low += (uint64_t)slice << pass.shift;
		width = (UINT64_C(1) << pass.shift) - 1;
	}
	return (int64_t)low;
}
