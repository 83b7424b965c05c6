/*
 * A table for each method that has a catch-all, in order of address. Code is unloaded unseen, so a
 * table goes when other code takes its place; until then it does no harm, since only a sample whose
 * frames are the catch-all's is changed.
 */
#include "jvm/walk/catch_all.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "jvm/walk/catch_all_search.h"

#define MOST_TABLES 8192
#define MOST_BYTES (16 << 20)
#define NO_CALLER (-1)

struct position {
	jmethodID method;
	jint bytecode_index;
	int32_t caller; /* The position that it was inlined at. */
};

/* Instructions that have the catch-all, up to this offset. */
struct stretch {
	uint32_t end;
	int32_t position;
};

struct table {
	uintptr_t start, end;
	struct stretch *stretches;
	struct position *positions;
	size_t stretch_count, position_count;
	int32_t catch_all;
	bool certain;
};

static struct {
	pthread_mutex_t lock;
	struct table tables[MOST_TABLES];
	size_t count, bytes;
	bool overflowed;
} known = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* Neighbours mostly share their callers, so those of the position before are used again. */
static int32_t add_position(struct table *table, const PCStackInfo *stack)
{
	int32_t last = (int32_t)table->position_count - 1, caller = NO_CALLER;

	for (jint i = stack->numstackframes; i--;) {
		struct position wanted = { stack->methods[i], stack->bcis[i], caller };
		int32_t callee = last;
		while (callee > caller && table->positions[callee].caller != caller)
			callee = table->positions[callee].caller;
		if (callee <= caller || table->positions[callee].method != wanted.method ||
		    table->positions[callee].bytecode_index != wanted.bytecode_index) {
			callee = (int32_t)table->position_count++;
			table->positions[callee] = wanted;
		}
		caller = callee;
	}
	return caller;
}

static bool fill_table(struct table *table, const jvmtiCompiledMethodLoadInlineRecord *record,
		       const PCStackInfo *catch_all)
{
	uint64_t wrong = position_hash(catch_all);
	const PCStackInfo *before = NULL;
	size_t frames = 0;

	for (jint i = 0; i < record->numpcs; i++)
		frames += (size_t)record->pcinfo[i].numstackframes;
	table->stretches = calloc((size_t)record->numpcs + 1, sizeof(*table->stretches));
	table->positions = calloc(2 * frames + 1, sizeof(*table->positions));
	if (!table->stretches || !table->positions)
		return false;

	table->catch_all = add_position(table, catch_all);
	for (const PCStackInfo *at = record->pcinfo; at < record->pcinfo + record->numpcs; at++) {
		if (position_hash(at) != wrong) {
			before = at;
			continue;
		}
		table->stretches[table->stretch_count++] = (struct stretch){
			(uint32_t)((uintptr_t)at->pc - table->start),
			before && before->numstackframes ? add_position(table, before)
							 : table->catch_all,
		};
	}
	table->stretches =
		realloc(table->stretches, (table->stretch_count + 1) * sizeof(*table->stretches))
			?: table->stretches;
	table->positions =
		realloc(table->positions, (table->position_count + 1) * sizeof(*table->positions))
			?: table->positions;
	return true;
}

static size_t bytes_of(const struct table *table)
{
	return table->stretch_count * sizeof(*table->stretches) +
	       table->position_count * sizeof(*table->positions);
}

static void table_deinit(const struct table *table)
{
	free(table->stretches);
	free(table->positions);
}

static struct table *first_ending_after(uintptr_t address)
{
	size_t low = 0, high = known.count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		if (known.tables[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return &known.tables[low];
}

static size_t bytes_from(const struct table *place)
{
	return (size_t)(known.tables + known.count - place) * sizeof(*place);
}

static void remove_table(struct table *table)
{
	known.bytes -= bytes_of(table);
	table_deinit(table);
	memmove(table, table + 1, bytes_from(table + 1));
	known.count--;
}

static bool insert_table(struct table *place, const struct table *table)
{
	if (known.count == MOST_TABLES || known.bytes + bytes_of(table) > MOST_BYTES) {
		if (!known.overflowed)
			profile_send_note(
				NOTE_WARNING, "uncorrected_lines",
				"In some optimised methods, time may show on another line of "
				"the method: there were too many to correct.");
		known.overflowed = true;
		return false;
	}
	memmove(place + 1, place, bytes_from(place));
	*place = *table;
	known.count++;
	known.bytes += bytes_of(table);
	return true;
}

void catch_all_learn(const void *start, jint size, const void *details)
{
	const jvmtiCompiledMethodLoadRecordHeader *header = details;
	struct table table = { .start = (uintptr_t)start, .end = (uintptr_t)start + (size_t)size };

	while (header && header->kind != JVMTI_CMLR_INLINE_INFO)
		header = header->next;
	const jvmtiCompiledMethodLoadInlineRecord *record = (const void *)header;
	const PCStackInfo *catch_all =
		record ? catch_all_search(record, start, &table.certain) : NULL;
	bool filled = catch_all && fill_table(&table, record, catch_all);

	pthread_mutex_lock(&known.lock);
	struct table *place = first_ending_after(table.start);
	while (bytes_from(place) && place->start < table.end)
		remove_table(place);
	if (!filled || !insert_table(place, &table))
		table_deinit(&table);
	pthread_mutex_unlock(&known.lock);
}

static size_t depth_of(const struct table *table, int32_t position)
{
	size_t depth = 0;

	for (; position != NO_CALLER; position = table->positions[position].caller)
		depth++;
	return depth;
}

static bool is_at_catch_all(const struct table *table, const struct walk *walk)
{
	const struct java_frame *frame = walk->frames;

	for (int32_t at = table->catch_all; at != NO_CALLER;
	     at = table->positions[at].caller, frame++)
		if (frame == walk->frames + walk->depth ||
		    frame->method != table->positions[at].method ||
		    frame->bytecode_index != table->positions[at].bytecode_index)
			return false;
	return true;
}

static void move_sample(const struct table *table, struct walk *walk, int32_t position)
{
	size_t old_depth = depth_of(table, table->catch_all), depth = depth_of(table, position);
	size_t callers = walk->depth - old_depth;

	if (depth + callers > WIRE_MOST_DEPTH)
		return;
	memmove(walk->frames + depth, walk->frames + old_depth, callers * sizeof(*walk->frames));
	walk->depth = depth + callers;
	for (struct java_frame *frame = walk->frames; position != NO_CALLER; frame++) {
		const struct position *at = &table->positions[position];
		*frame = (struct java_frame){ at->bytecode_index, at->method };
		position = at->caller;
	}
}

bool catch_all_correct(struct walk *walk)
{
	bool suspected = false;

	pthread_mutex_lock(&known.lock);
	const struct table *table = first_ending_after(walk->pc);
	if (bytes_from(table) && table->start <= walk->pc && is_at_catch_all(table, walk)) {
		size_t i = 0;
		while (i < table->stretch_count &&
		       table->stretches[i].end < walk->pc - table->start)
			i++;
		suspected = !table->certain;
		if (!suspected && i < table->stretch_count)
			move_sample(table, walk, table->stretches[i].position);
	}
	pthread_mutex_unlock(&known.lock);
	return suspected;
}

void catch_all_forget(void)
{
	pthread_mutex_lock(&known.lock);
	while (known.count)
		remove_table(&known.tables[known.count - 1]);
	known.overflowed = false;
	pthread_mutex_unlock(&known.lock);
}
