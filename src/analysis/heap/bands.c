/* Growth is up to the largest sample, since the last one often comes after the work is done. */
#include "analysis/heap/ranking.h"

static struct heap_amount only_bytes(int64_t bytes)
{
	return (struct heap_amount){ UNMEASURED, bytes, UNMEASURED };
}

struct heap_ranking heap_rank_bands(const struct heap_bands *bands)
{
	bool has_growth = bands->peak_sample > 1;
	struct heap_ranking ranking = {
		.bands = bands,
		.has_growth = has_growth,
		.total = only_bytes(bands->peak_bytes),
		.growth = only_bytes(bands->peak_bytes - (has_growth ? bands->first_bytes : 0)),
	};

	for (size_t i = 0; i < bands->bands.count; i++) {
		const struct heap_band *band = &bands->bands.items[i];
		int64_t bytes = band->peak_sample == bands->peak_sample ? band->peak_bytes : 0;

		if (band->last_sample)
			*ARRAY_PUSH(ranking.rows) = (struct heap_row){
				.path = must_strdup(bands->names.texts.items[i]),
				.amount = only_bytes(bytes),
				.growth = only_bytes(bytes - (has_growth ? band->first_bytes : 0)),
				.last_bytes =
					band->last_sample == bands->samples ? band->last_bytes : 0,
			};
	}
	heap_ranking_sort(&ranking);
	return ranking;
}
