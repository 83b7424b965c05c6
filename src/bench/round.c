#include "bench/round.h"

#include <stdlib.h>

#include "bench/strays.h"
#include "compare/gaps.h"
#include "wire/hash.h"

/* Each turn starts with cold caches, so short iterations go several to a turn. */
#define SHORTEST_TURN_NS (50 * NS_PER_MS)
#define DEFAULT_ITERATIONS 10
#define DEFAULT_TIME_NS NS_PER_S
#define MOST_DEFAULT_ITERATIONS 1000
#define MOST_PADDING 4096

struct seat {
	size_t side;
	struct side_process *child;
	struct run run;
	unsigned gaps;
	struct strings notes;
};

struct round {
	struct process_setup *setup;
	const struct round_plan *plan;
	const struct benchmark *benchmark;
	uint64_t *random;
	size_t iterations; /* Once settled, the same for every side. */
	struct seat *current; /* The one to blame for a failure. */
};

static size_t random_below(uint64_t *state, size_t limit)
{
	return hash_word(hash_word(hash_word(HASH_SEED, ++*state), 1), 2) % limit;
}

static void shuffle(uint64_t *random, struct seat *seats, size_t count)
{
	for (size_t i = count; i > 1; i--) {
		struct seat *other = &seats[random_below(random, i)], moved = seats[i - 1];

		seats[i - 1] = *other;
		*other = moved;
	}
}

/* Every seat does the same number of iterations. Gives the time of the slowest. */
static struct error *take_turns(struct round *round, struct seat *seats, size_t count,
				size_t iterations, int64_t *slowest_ns)
{
	*slowest_ns = 1;
	shuffle(round->random, seats, count);
	for (round->current = seats; round->current < seats + count; round->current++) {
		int64_t spent_ns;
		struct error *err =
			side_process_iterate(round->current->child, iterations, &spent_ns);

		if (err)
			return err;
		*slowest_ns = measure_max(*slowest_ns, spent_ns);
	}
	return NULL;
}

static struct error *iterate(struct round *round, struct seat *seats, size_t count)
{
	size_t warmup = round->plan->warmup, done = 0, turn = 1;
	int64_t measured_ns = 0, spent_ns;

	while (!round->iterations || done < warmup + round->iterations) {
		size_t goal = round->iterations ?: MOST_DEFAULT_ITERATIONS;
		size_t left = done < warmup ? warmup - done : warmup + goal - done;

		turn = turn < left ? turn : left;
		struct error *err = take_turns(round, seats, count, turn, &spent_ns);
		if (err)
			return err;
		measured_ns += done >= warmup ? spent_ns : 0;
		done += turn;
		turn = 1 + (size_t)SHORTEST_TURN_NS * turn / (size_t)spent_ns;
		if (!round->iterations && done >= warmup + DEFAULT_ITERATIONS &&
		    (measured_ns >= DEFAULT_TIME_NS || done == warmup + goal))
			round->iterations = done - warmup;
	}
	return NULL;
}

static struct error *play(struct round *round, struct seat *seats, size_t count)
{
	struct error *err = NULL;

	for (size_t i = 0; !err && i < count; i++) {
		round->current = &seats[i];
		err = side_process_start(
			round->setup, &round->plan->sides[seats[i].side], round->benchmark,
			1 + random_below(round->random, MOST_PADDING), &seats[i].child);
		if (!err && side_process_is_whole_process(seats[i].child) !=
				    side_process_is_whole_process(seats[0].child))
			err = error_new("one side calls run_benchmark and another does not");
	}
	if (!err && !side_process_is_whole_process(seats[0].child))
		err = iterate(round, seats, count);
	for (size_t i = 0; !err && i < count; i++) {
		round->current = &seats[i];
		err = side_process_finish(seats[i].child, &seats[i].run, &seats[i].gaps,
					  &seats[i].notes);
	}
	return err;
}

static struct error *play_all(struct round *round, struct seat *seats)
{
	size_t count = round->plan->side_count;

	if (!round->plan->serial)
		return play(round, seats, count);
	for (size_t i = 0; i < count; i++) {
		struct error *err = play(round, &seats[i], 1);

		if (err)
			return err;
		if (seats[i].run.whole_process != seats[0].run.whole_process)
			return error_new("one side calls run_benchmark and another does not");
		side_process_destroy(TAKE(seats[i].child));
		strays_kill();
	}
	return NULL;
}

static void keep_run(const struct seat *seat, struct results *results)
{
	*ARRAY_PUSH(results->runs) = seat->run;
	gaps_explain(seat->gaps, &seat->run, results);
	for (size_t i = 0; seat->gaps & GAP_NO_RUNTIME && i < seat->notes.count; i++)
		results_remark(&results->notes, "%s: %s", results->sides.items[seat->side],
			       seat->notes.items[i]);
}

bool round_play(struct process_setup *setup, const struct round_plan *plan,
		const struct benchmark *benchmark, uint64_t *random, struct results *results)
{
	struct round round = { setup, plan, benchmark, random, plan->iterations, NULL };
	CLEANUP_FREE struct seat *seats = must_calloc(plan->side_count, sizeof(*seats));
	size_t index = results_benchmark(results, benchmark->name);

	for (size_t i = 0; i < plan->side_count; i++)
		seats[i].side = i;
	shuffle(random, seats, plan->side_count);

	CLEANUP(error_freep) struct error *err = play_all(&round, seats);
	if (err && !setup->interrupted_by)
		*ARRAY_PUSH(results->failures) =
			(struct failure){ index, round.current->side, must_strdup(err->message),
					  must_strdup(side_process_stderr(round.current->child)) };
	for (struct seat *seat = seats; seat < seats + plan->side_count; seat++) {
		side_process_destroy(seat->child);
		seat->run.benchmark = index;
		seat->run.side = seat->side;
		seat->run.round = results->round_count;
		seat->run.warmup = seat->run.whole_process ? 0 : plan->warmup;
		if (err)
			run_deinit(&seat->run);
		else
			keep_run(seat, results);
		strings_clear(&seat->notes);
	}
	strays_kill();
	return !err;
}
