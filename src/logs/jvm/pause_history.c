#include "logs/jvm/pause_history.h"

#include <stdlib.h>

/* Most logs round their stamps to this. */
#define STAMP_ERROR_NS NS_PER_MS

void pause_history_add(struct pause_history *history, struct past_pause pause)
{
	if (!history->ring)
		history->ring = must(malloc(PAUSE_HISTORY_SIZE * sizeof(*history->ring)));
	history->ring[history->count++ % PAUSE_HISTORY_SIZE] = pause;
}

void pause_history_deinit(struct pause_history *history)
{
	free(history->ring);
}

/* Durations are exact, so a pause that sticks out by no more than a stamp's error is all inside. */
static int64_t part_inside(const struct past_pause *pause, const struct span *phase)
{
	int64_t inside_ns =
		measure_min(pause->start_ns + pause->wall_ns, phase->start_ns + phase->wall_ns) -
		measure_max(pause->start_ns, phase->start_ns);
	int64_t outside_ns = pause->wall_ns - inside_ns;

	if (outside_ns <= STAMP_ERROR_NS && outside_ns <= inside_ns)
		return pause->wall_ns;
	return inside_ns > STAMP_ERROR_NS ? inside_ns : 0;
}

static int64_t interruption_ns(const struct past_pause *pause, const struct span *phase,
			       int64_t except_number)
{
	return measured(except_number) && pause->number == except_number
		       ? 0
		       : part_inside(pause, phase);
}

void pause_history_send_phase(const struct pause_history *history, struct log_run *run,
			      const struct span *phase, int64_t except_number)
{
	int64_t first = history->count, left_ns = phase->wall_ns, at_ns = phase->start_ns;
	enum span_type type = SPAN_CONCURRENT;

	for (; measured(phase->start_ns) && first > pause_history_oldest(history); first--) {
		const struct past_pause *pause = pause_history_at(history, first - 1);

		if (!measured(pause->start_ns) ||
		    pause->start_ns + pause->wall_ns < phase->start_ns)
			break;
		left_ns = measure_max(0, left_ns - interruption_ns(pause, phase, except_number));
	}
	for (int64_t i = first; i < history->count && left_ns; i++) {
		const struct past_pause *pause = pause_history_at(history, i);
		int64_t paused_ns = interruption_ns(pause, phase, except_number);
		int64_t piece_ns = measure_min(pause->start_ns - at_ns, left_ns);

		if (paused_ns && piece_ns > 0) {
			log_run_span(run, type, at_ns, piece_ns, phase->name);
			type = SPAN_CONCURRENT_RESUMED;
			left_ns -= piece_ns;
			at_ns += piece_ns;
		}
		at_ns = measure_min(at_ns + paused_ns, phase->start_ns + phase->wall_ns);
	}
	if (left_ns || type == SPAN_CONCURRENT)
		log_run_span(run, type, at_ns, left_ns, phase->name);
}
