#include "ruby/allocations/object_schedule.h"

#include "ruby/allocations/random.h"

/* The objects to a sample. A deep stack costs more to walk, so it is walked less often. */
#define USUAL_WEIGHT 1024
#define USUAL_WEIGHT_A_FRAME 32
#define LEAST_WEIGHT 8
#define LEAST_WEIGHT_A_FRAME 4
/* A short program is sampled more densely, so that it too has about this many samples. */
#define FEWEST_SAMPLES 512
/* A window is one part in this many of its stride, and so is the wait for it. */
#define WINDOWS_A_STRIDE 32
/* The last stride is never complete, so it may be only one part in this many of the total. */
#define FEWEST_STRIDES 32
#define FIRST_TICK_GAP 2048
/* A long gap between ticks is forgotten after this many times its length. */
#define GAP_MEMORY 16

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
	value = value > most ? most : value;
	return value < least ? least : value;
}

static void place_in_cell(struct object_schedule *schedule, int64_t cell)
{
	schedule->cell = cell;
	schedule->next = cell + 1 + random_below(&schedule->random, schedule->cell_length);
}

static void plan_stride(struct object_schedule *schedule)
{
	int64_t start = schedule->stride_end;
	int64_t weight = clamp(start / FEWEST_SAMPLES,
			       LEAST_WEIGHT + LEAST_WEIGHT_A_FRAME * schedule->mean_depth,
			       USUAL_WEIGHT + USUAL_WEIGHT_A_FRAME * schedule->mean_depth);
	int64_t samples =
		clamp(WINDOWS_A_STRIDE * schedule->tick_gap, weight, start / FEWEST_STRIDES) /
		weight;
	/* Where ticks are rare the hook is on for long anyway, so the samples spread out. */
	int64_t cell_length =
		clamp(schedule->tick_gap / samples, 1 + weight / WINDOWS_A_STRIDE, weight);

	schedule->weight = weight;
	schedule->left = samples;
	schedule->cell_length = cell_length;
	schedule->stride_end = start + samples * weight;
	place_in_cell(schedule, start + random_below(&schedule->random,
						     samples * (weight - cell_length) + 1));
}

void object_schedule_start(struct object_schedule *schedule, uint64_t seed)
{
	*schedule = (struct object_schedule){ .tick_gap = FIRST_TICK_GAP, .random = seed };
	plan_stride(schedule);
}

void object_schedule_tick(struct object_schedule *schedule, int64_t position)
{
	int64_t gap = clamp(position - schedule->last_tick, 0, INT32_MAX);

	schedule->last_tick = position;
	schedule->tick_gap =
		clamp(schedule->tick_gap - (gap + GAP_MEMORY - 1) / GAP_MEMORY, gap, INT32_MAX);
}

bool object_schedule_needs_hook(const struct object_schedule *schedule, int64_t position)
{
	int64_t gap = clamp(position - schedule->last_tick, schedule->tick_gap, INT32_MAX);

	return schedule->next - position <= gap + gap / 8 + WINDOWS_A_STRIDE;
}

void object_schedule_advance(struct object_schedule *schedule, int64_t depth)
{
	schedule->mean_depth += (depth - schedule->mean_depth) / 8;
	if (--schedule->left > 0)
		place_in_cell(schedule, schedule->cell + schedule->cell_length);
	else
		plan_stride(schedule);
}

int64_t object_schedule_catch_up(struct object_schedule *schedule, int64_t position)
{
	int64_t unseen = 0;

	while (schedule->stride_end + schedule->left * schedule->weight < position) {
		unseen += schedule->left * schedule->weight;
		plan_stride(schedule);
	}
	if (schedule->next <= position)
		place_in_cell(schedule, position);
	return unseen;
}
