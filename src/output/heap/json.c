#include "base/json.h"

#include "output/heap/heap.h"

#define HEAP_JSON_FORMAT 1

static void put_amounts(json_t *object, const struct heap_ranking *ranking,
			struct heap_amount amount, struct heap_amount growth)
{
	bool counts_growth = ranking->has_growth && ranking->holders;

	json_put(object, "objects", json_count(amount.objects));
	json_put(object, "bytes", json_count(amount.bytes));
	json_put(object, "references", json_count(amount.references));
	json_put(object, "growth_objects",
		 counts_growth ? json_integer(growth.objects) : json_null());
	json_put(object, "growth_bytes",
		 ranking->has_growth ? json_integer(growth.bytes) : json_null());
}

static json_t *row_json(const struct heap_ranking *ranking, const struct heap_row *row)
{
	json_t *object = json_object(), *classes = ranking->holders ? json_array() : json_null();

	json_put(object, "path", json_text(row->path));
	json_put(object, "class", json_text(row->class_name));
	put_amounts(object, ranking, row->amount, row->growth);
	json_put(object, "last_bytes", json_count(row->last_bytes));
	json_put(object, "shared", json_boolean(row->shared));
	json_put(object, "partial", json_boolean(row->partial));
	for (size_t i = 0; i < row->class_count; i++) {
		json_t *class = json_pack("{so}", "class", json_text(row->classes[i].name));

		put_amounts(class, ranking, row->classes[i].amount, row->classes[i].growth);
		json_array_append_new(classes, class);
	}
	json_put(object, "classes", classes);
	return object;
}

static json_t *snapshot_json(const struct heap_snapshot *snapshot)
{
	const struct heap_origin *origin = &snapshot->origin;

	return json_pack(
		"{so so so so so so so}", "pid", json_count(origin->pid), "description",
		json_text(origin->description), "time",
		json_text(measured(origin->unix_ns) ? label_iso_time(origin->unix_ns, 0).text
						    : NULL),
		"stopped_ms", json_ms(origin->stopped_ns), "objects",
		json_count(snapshot->total.objects), "bytes", json_count(snapshot->total.bytes),
		"unreachable_objects",
		json_count(measured(origin->pid) ? UNMEASURED : snapshot->unreachable.objects));
}

json_t *heap_json(const struct heap_ranking *ranking)
{
	json_t *object = json_pack("{si}", "format", HEAP_JSON_FORMAT);
	json_t *rows = json_array(), *snapshots = json_array();
	CLEANUP(strings_clear) struct strings notes = { 0 };

	put_amounts(object, ranking, ranking->total, ranking->growth);
	ARRAY_FOR_EACH(row, ranking->rows)
		json_array_append_new(rows, row_json(ranking, row));
	json_put(object, "holders", rows);
	for (size_t i = 0; ranking->holders && i < ranking->holders->snapshot_count; i++)
		json_array_append_new(snapshots, snapshot_json(&ranking->holders->snapshots[i]));
	json_put(object, "snapshots", snapshots);
	json_put(object, "samples",
		 json_count(ranking->bands ? ranking->bands->samples : UNMEASURED));
	heap_notes(ranking, &notes);
	json_put(object, "notes", json_texts(&notes));
	return object;
}
