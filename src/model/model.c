#include "model/model.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct account account_unmeasured(void)
{
	struct account account;

	/* Every field is an int64_t, and UNMEASURED has every bit set. */
	memset(&account, 0xff, sizeof(account));
	return account;
}

struct process process_new(int64_t id)
{
	return (struct process){
		.id = id,
		.pid = UNMEASURED,
		.parent_pid = UNMEASURED,
		.start_ns = UNMEASURED,
		.end_ns = UNMEASURED,
		.epoch_ns = UNMEASURED,
		.missed_collections = UNMEASURED,
		.dropped_events = UNMEASURED,
		.account = account_unmeasured(),
		.dropped_frames = UNMEASURED,
		.dropped_stacks = UNMEASURED,
	};
}

struct collection collection_new(int64_t process, int64_t id)
{
	/* With every field named, the compiler does not clear the struct first, which is slow. */
	return (struct collection){
		.process = process,
		.id = id,
		.kind = GC_KIND_UNKNOWN,
		.extent = EXTENT_WHOLE,
		.cause = NULL,
		.major_cause = NULL,
		.heap = NULL,
		.pause_count = 0,
		.number = UNMEASURED,
		.start_ns = UNMEASURED,
		.end_ns = UNMEASURED,
		.compacted = UNMEASURED,
		.paused = COST_UNMEASURED,
		.mark = COST_UNMEASURED,
		.sweep = COST_UNMEASURED,
		.heap_slots = UNMEASURED,
		.live_slots_before = UNMEASURED,
		.live_slots_after = UNMEASURED,
		.old_objects = UNMEASURED,
		.allocated_objects = UNMEASURED,
		.allocated_bytes = UNMEASURED,
		.heap_bytes = UNMEASURED,
		.used_before_bytes = UNMEASURED,
		.used_after_bytes = UNMEASURED,
		.marked_objects = UNMEASURED,
		.promoted_objects = UNMEASURED,
		.remembered_objects = UNMEASURED,
		.ractor = UNMEASURED,
		.scope = GC_SCOPE_PROCESS,
	};
}

struct pause pause_new(int64_t process)
{
	return (struct pause){
		.process = process,
		.collection = UNMEASURED,
		.thread = UNMEASURED,
		.ractor = UNMEASURED,
		.start_ns = UNMEASURED,
		.paused = COST_UNMEASURED,
		.mark = COST_UNMEASURED,
		.sweep = COST_UNMEASURED,
	};
}

struct totals totals_new(int64_t process, enum gc_kind kind)
{
	return (struct totals){
		process, kind, UNMEASURED, COST_UNMEASURED, UNMEASURED, UNMEASURED
	};
}

struct process process_copy(const struct process *process)
{
	struct process copy = *process;

	copy.title = must_strdup(process->title);
	copy.runtime = must_strdup(process->runtime);
	copy.version = must_strdup(process->version);
	copy.description = must_strdup(process->description);
	copy.origin = must_strdup(process->origin);
	return copy;
}

void process_deinit(struct process *process)
{
	free((char *)process->title);
	free((char *)process->runtime);
	free((char *)process->version);
	free((char *)process->description);
	free((char *)process->origin);
}

bool collection_is_of_main_heap(const struct collection *collection)
{
	return collection->scope == GC_SCOPE_PROCESS || collection->ractor == MAIN_RACTOR;
}

const char *gc_scope_name(enum gc_scope scope)
{
	static const char *const names[GC_SCOPE_COUNT] = { NULL, "local", "global" };

	return names[scope];
}

const char *gc_kind_name(enum gc_kind kind)
{
	static const char *const names[GC_KIND_COUNT] = {
		[GC_KIND_MINOR] = "minor",
		[GC_KIND_MAJOR] = "major",
		[GC_KIND_SYNC] = "sync",
	};

	return names[kind];
}
