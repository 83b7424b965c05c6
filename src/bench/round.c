#include "bench/round.h"

#include <stdlib.h>

#include "bench/orphans.h"
#include "compare/gaps.h"
#include "wire/hash.h"

/* Each turn starts with cold caches, so short iterations go several to a turn. */
#define SHORTEST_TURN_NS (50 * NS_PER_MS)
/* Caps the iterations that fill `least_ns`. Very short ones would make the results file huge. */
#define MOST_ITERATIONS_A_SECOND 1000
#define MOST_PADDING 4096
#define SAMPLED_ROUNDS 5

/* One side in one round: its process, and then what was measured. */
struct side_entry {
	size_t side;
	struct side_process *process;
	struct run run;
	unsigned gaps;
	size_t process_count;
	struct strings notes;
};

struct round {
	struct side_shared *shared;
	const struct round_plan *plan;
	const struct benchmark *benchmark;
	uint64_t *random;
	size_t iterations; /* The same for every side; 0 until it has been worked out. */
	struct side_entry *current; /* Whose turn it is. A failure is reported as this side's. */
};

static size_t random_below(uint64_t *state, size_t limit)
{
	return hash_word(hash_word(hash_word(HASH_SEED, ++*state), 1), 2) % limit;
}

static void shuffle(uint64_t *random, struct side_entry *entries, size_t count)
{
	for (size_t i = count; i > 1; i--) {
		struct side_entry *other = &entries[random_below(random, i)],
				  moved = entries[i - 1];

		entries[i - 1] = *other;
		*other = moved;
	}
}

/* Call it after each turn. Sides that have not started yet are assumed to need as much. */
static void watch_memory(const struct round *round, const struct side_entry *entries, size_t count)
{
	struct memory_use use = { .benchmark = round->benchmark->name, .sides = count };

	if (count < 2)
		return;
	for (const struct side_entry *entry = entries; entry < entries + count; entry++) {
		int64_t bytes = entry->process ? side_process_private_bytes(entry->process) : 0;

		use.largest_bytes = measure_max(use.largest_bytes, bytes);
		use.held_bytes += bytes;
	}
	memory_watch_check(&round->shared->memory, use);
}

/* Every side does the same number of iterations. Gives the time of the slowest. */
static struct error *take_turns(struct round *round, struct side_entry *entries, size_t count,
				size_t iterations, int64_t *slowest_ns)
{
	*slowest_ns = 1;
	shuffle(round->random, entries, count);
	for (round->current = entries; round->current < entries + count; round->current++) {
		int64_t spent_ns;
		struct error *err =
			side_process_iterate(round->current->process, iterations, &spent_ns);

		if (err)
			return err;
		*slowest_ns = measure_max(*slowest_ns, spent_ns);
		watch_memory(round, entries, count);
	}
	return NULL;
}

static struct error *iterate(struct round *round, struct side_entry *entries, size_t count)
{
	const struct iteration_plan *plan = &round->benchmark->iterations;
	size_t warmup = plan->warmup, done = 0, turn = 1;
	size_t most = (size_t)measure_max((int64_t)plan->least,
					  plan->least_ns / (NS_PER_S / MOST_ITERATIONS_A_SECOND));
	int64_t measured_ns = 0, spent_ns;

	while (!round->iterations || done < warmup + round->iterations) {
		size_t goal = round->iterations ?: most;
		size_t left = done < warmup ? warmup - done : warmup + goal - done;

		turn = turn < left ? turn : left;
		struct error *err = take_turns(round, entries, count, turn, &spent_ns);
		if (err)
			return err;
		measured_ns += done >= warmup ? spent_ns : 0;
		done += turn;
		turn = 1 + (size_t)SHORTEST_TURN_NS * turn / (size_t)spent_ns;
		if (!round->iterations && done >= warmup + plan->least &&
		    (measured_ns >= plan->least_ns || done == warmup + goal))
			round->iterations = done - warmup;
	}
	return NULL;
}

static struct error *measure_together(struct round *round, struct side_entry *entries, size_t count)
{
	struct error *err = NULL;

	for (size_t i = 0; !err && i < count; i++) {
		round->current = &entries[i];
		err = side_process_start(
			round->shared, &round->plan->sides[entries[i].side], round->benchmark,
			1 + random_below(round->random, MOST_PADDING), &entries[i].process);
		if (!err && side_process_is_whole_process(entries[i].process) !=
				    side_process_is_whole_process(entries[0].process))
			err = error_new("one side calls run_benchmark and another does not");
		if (!err)
			watch_memory(round, entries, count);
	}
	if (!err && !side_process_is_whole_process(entries[0].process))
		err = iterate(round, entries, count);
	for (size_t i = 0; !err && i < count; i++) {
		round->current = &entries[i];
		err = side_process_finish(entries[i].process, &entries[i].run, &entries[i].gaps,
					  &entries[i].notes);
		entries[i].process_count = side_process_gc(entries[i].process)->processes.count;
	}
	return err;
}

static struct error *measure_all(struct round *round, struct side_entry *entries)
{
	size_t count = round->plan->side_count;

	if (!round->plan->serial)
		return measure_together(round, entries, count);
	for (size_t i = 0; i < count; i++) {
		struct error *err = measure_together(round, &entries[i], 1);

		if (err)
			return err;
		if (entries[i].run.whole_process != entries[0].run.whole_process)
			return error_new("one side calls run_benchmark and another does not");
		side_process_destroy(TAKE(entries[i].process));
		orphans_kill();
	}
	return NULL;
}

/*
 * Sampling slows a process, and allocates objects itself. So each side runs once more, for the
 * same iterations, and only its lines are kept.
 */
static struct error *sample_allocations(struct round *round, struct side_entry *entries,
					struct results *results)
{
	struct error *err = NULL;

	round->shared->sampling_allocations = true;
	for (size_t i = 0; !err && i < round->plan->side_count; i++) {
		struct side_entry again = { .side = entries[i].side };
		const bool *sampled = again.run.allocation_lines.sampled;

		for (size_t j = 0; j < round->plan->side_count; j++)
			side_process_destroy(TAKE(entries[j].process));
		orphans_kill();
		err = measure_together(round, &again, 1);
		for (enum allocated what = 0; !err && what < ALLOCATED_COUNT; what++)
			if (!sampled[what])
				results_remark(
					&results->notes,
					"%s has no %s by line on %s: they were not sampled, or "
					"not in full. `pausewatch record --allocations` tells why.",
					results->sides.items[again.side], allocated_names[what],
					round->benchmark->name);
		round->current = &entries[i];
		entries[i].process = again.process;
		entries[i].run.allocation_lines = again.run.allocation_lines;
		again.run.allocation_lines = (struct allocation_lines){ 0 };
		run_deinit(&again.run);
		strings_clear(&again.notes);
	}
	round->shared->sampling_allocations = false;
	return error_wrap(err, "with --allocations");
}

static void keep_run(struct side_entry *entry, struct results *results)
{
	/*
	 * JIT statistics can be far larger than the rest of a run, so keep only the first round's.
	 */
	if (entry->run.round)
		json_decref(TAKE(entry->run.jit_stats));
	*ARRAY_PUSH(results->runs) = entry->run;
	if (entry->run.whole_process && entry->process_count > 1)
		results_remark(&results->notes,
			       "%s runs several processes on %s: the GC of them all is counted.",
			       results->sides.items[entry->side],
			       results->benchmarks.items[entry->run.benchmark]);
	gaps_explain(entry->gaps, &entry->run, results);
	ARRAY_FOR_EACH(note, entry->run.functions.notes)
		results_remark(&results->notes, "%s: %s", results->sides.items[entry->side], *note);
	for (size_t i = 0; entry->gaps & GAP_NO_RUNTIME && i < entry->notes.count; i++)
		results_remark(&results->notes, "%s: %s", results->sides.items[entry->side],
			       entry->notes.items[i]);
}

bool round_measure(struct side_shared *shared, const struct round_plan *plan,
		   const struct benchmark *benchmark, uint64_t *random, struct results *results)
{
	CLEANUP_FREE struct side_entry *entries = must_calloc(plan->side_count, sizeof(*entries));
	struct round round = { shared, plan, benchmark, random, 0, entries };
	size_t index = results_benchmark(results, benchmark->name);

	for (size_t i = 0; i < plan->side_count; i++)
		entries[i].side = i;
	shuffle(random, entries, plan->side_count);

	CLEANUP(error_freep) struct error *err = measure_all(&round, entries);
	if (!err && plan->allocations && results->round_count < SAMPLED_ROUNDS)
		err = sample_allocations(&round, entries, results);
	if (err && !shared->interrupted_by)
		*ARRAY_PUSH(results->failures) = (struct failure){
			index, round.current->side, must_strdup(err->message),
			must_strdup(side_process_stderr(round.current->process))
		};
	for (struct side_entry *entry = entries; entry < entries + plan->side_count; entry++) {
		side_process_destroy(entry->process);
		entry->run.benchmark = index;
		entry->run.side = entry->side;
		entry->run.round = results->round_count;
		entry->run.warmup = entry->run.whole_process ? 0 : benchmark->iterations.warmup;
		if (err)
			run_deinit(&entry->run);
		else
			keep_run(entry, results);
		strings_clear(&entry->notes);
	}
	orphans_kill();
	return !err;
}
