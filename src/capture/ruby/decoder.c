/* Reads what only the Ruby agent sends: its GC events, its account and its refusals. */
#include <stdlib.h>

#include "capture/ruby/blind_spots.h"
#include "capture/ruby/heaps.h"
#include "capture/ruby/method.h"
#include "runtimes/runtime.h"

struct ruby_decoder {
	struct decoder base;
	struct process *process;
	struct ruby_heaps heaps;
	struct account account; /* The agent's, which covers one heap. */
	int api_version;
	struct wire_account posted; /* The latest, with every flag that was ever posted. */
};

static struct error *explain_refusal(const struct wire_hello *hello)
{
	switch (hello->refusal) {
	case WIRE_REFUSED_COLLECTOR:
		return error_new(
			"it runs a modular garbage collector, such as MMTk, which does not tell "
			"when its pauses begin and end; without RUBY_GC_LIBRARY, Ruby uses its "
			"default one");
	case WIRE_REFUSED_RACTORS:
		return error_new("it is running Ractors, and GC hooks would crash Ruby %s then; "
				 "3.1.4, 3.2.3 and later are safe",
				 hello->runtime_version);
	case WIRE_REFUSED_NO_GUARD:
		return error_new("its agent could not watch for Ractors, which would crash Ruby %s "
				 "under GC hooks; try again, or use --via probes",
				 hello->runtime_version);
	default:
		return NULL;
	}
}

static struct decoder *create(struct sink sink, struct process *process,
			      const struct wire_hello *hello)
{
	struct ruby_decoder *ruby = must_calloc(1, sizeof(*ruby));

	ruby->base = (struct decoder){ .type = &ruby_decoder_type, .latest_ns = process->start_ns };
	ruby->process = process;
	ruby->api_version = hello->api_version;
	ruby->account = process->account;
	ruby_heaps_init(&ruby->heaps, sink, process, hello);
	if (process_is_slowed_by_hooks(process))
		sink_note(sink, process->id, "hooks_slow_allocation",
			  "Before Ruby 3.3 any GC hook slows allocation: about 15%% more "
			  "instructions if that is all it does. GC's CPU time, here and in "
			  "GC.stat, includes the time in the hooks.");
	return &ruby->base;
}

static void read_account(struct decoder *decoder, const struct ring_reader *reader)
{
	struct ruby_decoder *ruby = (struct ruby_decoder *)decoder;
	struct account *account = &ruby->account;
	struct wire_account posted;

	if (!ring_read_board(reader, &posted, sizeof(posted)))
		return;
	account->collections = measure_checked(posted.collections);
	account->major = measure_checked(posted.major);
	account->gc_cpu_ns = posted.gc_ms >= 0 && posted.gc_ms < INT64_MAX / NS_PER_MS
				     ? measure_checked(posted.gc_ms * NS_PER_MS)
				     : UNMEASURED;
	account->gc_cpu_resolution_ns = NS_PER_MS;
	account->allocated_objects = measure_checked(posted.allocated_objects);
	account->last_heap_slots = measure_checked(posted.heap_slots);
	account->taken_ns =
		measure_checked(measure_checked(posted.monotonic_ns) - ruby->heaps.blank.zero_ns);

	posted.flags |= ruby->posted.flags;
	ruby->posted = posted;
	ruby->process->account = *account;
	decoder->saw_exit = posted.flags & WIRE_ACCOUNT_FINAL;
}

static bool add(struct decoder *decoder, enum wire_type type, struct cursor payload, int64_t now_ns)
{
	struct ruby_heaps *heaps = &((struct ruby_decoder *)decoder)->heaps;
	bool added = ruby_heaps_add(heaps, type, payload, now_ns);

	decoder->latest_ns = heaps->latest_ns;
	return added;
}

/* Ruby keeps its counters for each heap, and only those of collections add up. */
static struct account account_of_all_heaps(const struct account *one, struct heap_counts counts)
{
	struct account all = account_unmeasured();

	all.collections = counts.counted;
	all.major = counts.counted_major;
	all.taken_ns = one->taken_ns;
	return all;
}

static void count_losses(struct decoder *decoder)
{
	struct ruby_decoder *ruby = (struct ruby_decoder *)decoder;
	struct process *process = ruby->process;
	struct heap_counts counts = ruby_heaps_count(&ruby->heaps, &ruby->account);

	ruby->posted.flags |= ruby->heaps.saw_ractors ? WIRE_ACCOUNT_RACTORS : 0;
	process->capabilities =
		ruby_capabilities(ruby->api_version, ruby->posted.flags, &ruby->heaps);
	/* Heaps that we do not follow cause unusable events. Those are not losses. */
	if (process->capabilities & HIDES_COLLECTIONS) {
		process->account = account_unmeasured();
		process->missed_collections = UNMEASURED;
		return;
	}
	process->dropped_events += counts.unusable;
	if (!measured(process->account.collections))
		return;
	process->missed_collections = counts.missed;
	if (process->capabilities & HAS_LOCAL_HEAPS)
		process->account = account_of_all_heaps(&ruby->account, counts);
}

static void checkpoint(struct decoder *decoder)
{
	ruby_heaps_checkpoint(&((struct ruby_decoder *)decoder)->heaps);
}

static void finish(struct decoder *decoder)
{
	ruby_heaps_finish(&((struct ruby_decoder *)decoder)->heaps);
}

static void add_closing_notes(struct decoder *decoder)
{
	const struct ruby_decoder *ruby = (struct ruby_decoder *)decoder;

	ruby_explain_blind_spots(ruby->heaps.blank.sink, ruby->process, ruby->api_version,
				 &ruby->posted,
				 ruby_heaps_count(&ruby->heaps, &ruby->account).seen);
}

static void destroy(struct decoder *decoder)
{
	ruby_heaps_deinit(&((struct ruby_decoder *)decoder)->heaps);
	free(decoder);
}

const struct decoder_type ruby_decoder_type = {
	.explain_refusal = explain_refusal,
	.create = create,
	.read_account = read_account,
	.add = add,
	.count_losses = count_losses,
	.checkpoint = checkpoint,
	.finish = finish,
	.add_closing_notes = add_closing_notes,
	.destroy = destroy,
};
