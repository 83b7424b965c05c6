#include "recording/schema.h"

// clang-format off
#define COLUMN(type, name, field) { name, offsetof(ROW, field), type, 0, 1, NULL }
#define QUANTITY(field) COLUMN(COLUMN_QUANTITY, #field, field)
#define REQUIRED(field) COLUMN(COLUMN_REQUIRED, #field, field)
#define TEXT(field) COLUMN(COLUMN_TEXT, #field, field)
#define ENUM(field, limit) { #field, offsetof(ROW, field), COLUMN_ENUM, limit, 1, NULL }
#define ADDED(format, type, field, limit) { #field, offsetof(ROW, field), type, limit, format, NULL }
#define ACCOUNT(field) COLUMN(COLUMN_QUANTITY, ACCOUNT_PREFIX #field, account.field)
#define ADDED_ACCOUNT(format, field) \
	{ ACCOUNT_PREFIX #field, offsetof(ROW, account.field), COLUMN_QUANTITY, 0, format, NULL }
#define COST(name, field) \
	COLUMN(COLUMN_QUANTITY, name "wall_ns", field.wall_ns), \
	COLUMN(COLUMN_QUANTITY, name "cpu_ns", field.cpu_ns)

#define ROW struct process
static const struct column program_columns[] = {
	REQUIRED(id), QUANTITY(pid), QUANTITY(parent_pid), TEXT(title),
	TEXT(runtime), TEXT(version), TEXT(description), 
	COLUMN(COLUMN_TEXT, "source", origin), COLUMN(COLUMN_REQUIRED, "sight", capabilities),
	QUANTITY(start_ns), QUANTITY(end_ns), QUANTITY(epoch_ns), ENUM(ending, ENDING_COUNT),
	QUANTITY(missed_collections), QUANTITY(dropped_events),
	ADDED(2, COLUMN_QUANTITY, dropped_frames, 0), ADDED(2, COLUMN_QUANTITY, dropped_stacks, 0),
};

const struct column account_columns[] = {
	ACCOUNT(collections), ACCOUNT(major), ACCOUNT(gc_cpu_ns), ACCOUNT(gc_cpu_resolution_ns),
	ACCOUNT(allocated_objects), ACCOUNT(first_heap_slots), ACCOUNT(last_heap_slots),
	ACCOUNT(taken_ns), ACCOUNT(collections_before),
	COST("own_init_", account.init), COST("own_mutator_", account.mutator),
	COST("own_concurrent_", account.concurrent), COST("own_total_", account.total),
	ACCOUNT(time_resolution_ns), ACCOUNT(allocated_bytes), ACCOUNT(memory_bytes),
	ACCOUNT(max_residency_bytes), ACCOUNT(mean_residency_bytes), ACCOUNT(residency_samples),
	ADDED_ACCOUNT(2, copied_bytes), ADDED_ACCOUNT(2, heap_growth_bytes),
	ADDED_ACCOUNT(2, parallel_minors),
};
#undef ROW

#define ROW struct pause
static const struct column pause_columns[] = {
	REQUIRED(process), QUANTITY(collection), ENUM(kind, GC_KIND_COUNT), QUANTITY(thread),
	QUANTITY(start_ns), COST("", paused), COST("mark_", mark), COST("sweep_", sweep), TEXT(name),
	ADDED(2, COLUMN_QUANTITY, ractor, 0), ADDED(2, COLUMN_ENUM, scope, GC_SCOPE_COUNT),
};
#undef ROW

#define ROW struct collection
static const struct column collection_columns[] = {
	REQUIRED(process), REQUIRED(id), QUANTITY(number), QUANTITY(start_ns), QUANTITY(end_ns),
	ENUM(kind, GC_KIND_COUNT), ENUM(extent, EXTENT_COUNT), TEXT(cause), TEXT(major_cause),
	QUANTITY(compacted), QUANTITY(pause_count),
	COST("pause_", paused), COST("mark_", mark), COST("sweep_", sweep),
	QUANTITY(heap_slots), QUANTITY(live_slots_before), QUANTITY(live_slots_after),
	QUANTITY(old_objects), QUANTITY(allocated_objects), QUANTITY(heap_bytes),
	QUANTITY(used_before_bytes), QUANTITY(used_after_bytes), TEXT(heap),
	ADDED(2, COLUMN_QUANTITY, marked_objects, 0), ADDED(2, COLUMN_QUANTITY, promoted_objects, 0),
	ADDED(2, COLUMN_QUANTITY, remembered_objects, 0),
	ADDED(2, COLUMN_QUANTITY, ractor, 0), ADDED(2, COLUMN_ENUM, scope, GC_SCOPE_COUNT),
};
#undef ROW

#define ROW struct span
static const struct column span_columns[] = {
	REQUIRED(process), ENUM(type, SPAN_TYPE_COUNT), QUANTITY(start_ns), QUANTITY(wall_ns), TEXT(name),
};
#undef ROW

#define ROW struct totals
static const struct column totals_columns[] = {
	REQUIRED(process), ENUM(kind, GC_KIND_COUNT), QUANTITY(count), COST("", paused),
	QUANTITY(max_ns), QUANTITY(resolution_ns),
};
#undef ROW

#define ROW struct counter
static const struct column counter_columns[] = {
	ADDED(2, COLUMN_REQUIRED, process, 0), ADDED(2, COLUMN_QUANTITY, time_ns, 0),
	ADDED(2, COLUMN_TEXT, name, 0), ADDED(2, COLUMN_QUANTITY, value, 0), ADDED(2, COLUMN_TEXT, text, 0),
};
#undef ROW

#define ROW struct frame
static const struct column frame_columns[] = {
	REQUIRED(process), REQUIRED(id), ENUM(type, FRAME_TYPE_COUNT), TEXT(name), TEXT(file),
};
#undef ROW

#define ROW struct stack
static const struct column stack_columns[] = {
	REQUIRED(process), REQUIRED(id), REQUIRED(caller), REQUIRED(frame), QUANTITY(line),
};
#undef ROW

#define ROW struct sample
static const struct column sample_columns[] = {
	REQUIRED(process), QUANTITY(thread), QUANTITY(start_ns), ENUM(type, SAMPLE_TYPE_COUNT),
	REQUIRED(stack), REQUIRED(count), { "weight", offsetof(ROW, weight), COLUMN_REQUIRED, 0, 1, "weight_ns" },
	ADDED(2, COLUMN_ENUM, weight_type, WEIGHT_TYPE_COUNT), ADDED(2, COLUMN_TEXT, label, 0),
	ADDED(2, COLUMN_QUANTITY, age_ns, 0), ADDED(2, COLUMN_QUANTITY, skipped, 0),
};
#undef ROW

#define ROW struct source_text
static const struct column source_columns[] = { REQUIRED(process), TEXT(file), TEXT(text) };
#undef ROW

#define ROW struct note
static const struct column note_columns[] = {
	REQUIRED(process), TEXT(text), ADDED(2, COLUMN_TEXT, code, 0),
	ADDED(2, COLUMN_ENUM, severity, NOTE_SEVERITY_COUNT), ADDED(2, COLUMN_QUANTITY, count, 0),
};
#undef ROW

#define ROW struct request
static const struct column request_columns[] = {
	ADDED(2, COLUMN_REQUIRED, process, 0), ADDED(2, COLUMN_QUANTITY, thread, 0),
	ADDED(2, COLUMN_REQUIRED, start_ns, 0), ADDED(2, COLUMN_REQUIRED, wall_ns, 0), ADDED(2, COLUMN_TEXT, name, 0),
};
#undef ROW

#define COLUMNS(columns, type) columns, ARRAY_SIZE(columns), sizeof(struct type)
const struct schema_table schema_tables[TABLE_COUNT] = {
	[TABLE_PROGRAMS] = { "programs", COLUMNS(program_columns, process), EVENT_PROCESS, 1, "processes" },
	[TABLE_PAUSES] = { "pauses", COLUMNS(pause_columns, pause), EVENT_PAUSE, 1, NULL },
	[TABLE_COLLECTIONS] = { "collections", COLUMNS(collection_columns, collection), EVENT_COLLECTION, 1, NULL },
	[TABLE_SPANS] = { "spans", COLUMNS(span_columns, span), EVENT_SPAN, 1, NULL },
	[TABLE_TOTALS] = { "totals", COLUMNS(totals_columns, totals), EVENT_TOTALS, 1, NULL },
	[TABLE_COUNTERS] = { "counters", COLUMNS(counter_columns, counter), EVENT_COUNTER, 2, NULL },
	[TABLE_FRAMES] = { "frames", COLUMNS(frame_columns, frame), EVENT_FRAME, 1, NULL },
	[TABLE_STACKS] = { "stacks", COLUMNS(stack_columns, stack), EVENT_STACK, 1, NULL },
	[TABLE_SAMPLES] = { "weighted_samples", COLUMNS(sample_columns, sample), EVENT_SAMPLE, 1, "samples" },
	[TABLE_SOURCES] = { "sources", COLUMNS(source_columns, source_text), EVENT_SOURCE_TEXT, 1, NULL },
	[TABLE_NOTES] = { "coded_notes", COLUMNS(note_columns, note), EVENT_NOTE, 1, "notes" },
	[TABLE_REQUESTS] = { "requests", COLUMNS(request_columns, request), EVENT_REQUEST, 2, NULL },
};
// clang-format on

const size_t account_column_count = ARRAY_SIZE(account_columns);

enum table_id schema_table_for(enum event_type event)
{
	enum table_id table = 0;

	while (schema_tables[table].event !=
	       (event == EVENT_COLLECTION_SO_FAR ? EVENT_COLLECTION : event))
		table++;
	return table;
}
