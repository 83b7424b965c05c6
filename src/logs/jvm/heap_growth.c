#include "logs/jvm/heap_growth.h"

/* A pause's sizes are cut down to whole megabytes, which evens out over a run. */
void heap_growth_add_pause(struct heap_growth *growth, struct jvm_sizes sizes, bool encloses_last)
{
	if (!measured(sizes.before_bytes) || !measured(sizes.after_bytes)) {
		growth->has_gap = true;
		return;
	}
	if (!encloses_last)
		measure_add(&growth->sum_bytes,
			    measure_max(0, sizes.before_bytes - growth->used_bytes));
	growth->used_bytes = sizes.after_bytes;
}

void heap_growth_add_exit_line(struct heap_growth *growth, const char *text)
{
	const char *at = strstr(text, ", used ");
	int64_t bytes;

	if (at && scan_text(&at, ", used ") && scan_decimal(&at, 1 << 10, &bytes, NULL) &&
	    *at == 'K') {
		measure_add(&growth->used_at_exit_bytes, bytes);
		growth->generations_at_exit++;
	}
}

int64_t heap_growth_take(struct heap_growth *growth, bool saw_start)
{
	bool is_known = !growth->has_gap && (growth->was_taken || saw_start);
	int64_t bytes = growth->sum_bytes - growth->taken_bytes;

	growth->taken_bytes = growth->sum_bytes;
	growth->was_taken = true;
	return is_known ? bytes : UNMEASURED;
}

int64_t heap_growth_bytes(const struct heap_growth *growth, const char *collector)
{
	bool has_two = !strcmp(collector, "Serial") || !strcmp(collector, "Parallel");
	int64_t generations = has_two ? 2 : !strcmp(collector, "G1");
	int64_t bytes = growth->sum_bytes;

	if (growth->has_gap || !generations || growth->generations_at_exit != generations)
		return UNMEASURED;
	measure_add(&bytes, measure_max(0, growth->used_at_exit_bytes - growth->used_bytes));
	return bytes;
}
