/* Allocation, and the size of the heap. */
#include <math.h>

#include "base/json.h"
#include "output/report/sections.h"
#include "runtimes/runtime.h"

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	const char *left_out = runtime_of(&figures->process)->heap_leaves_out;
	bool several = report_view_has_several(view);
	CLEANUP_FREE char *heap = NULL;

	if (isfinite(figures->objects_per_second))
		section_item(section, "Allocation: %s objects, %s a second.",
			     label_count(figures->allocated_objects).text,
			     label_count(llround(figures->objects_per_second)).text);
	else if (measured(figures->allocated_objects))
		section_item(section, "Allocation: %s objects.",
			     label_count(figures->allocated_objects).text);
	if (measured(figures->first_heap_slots) && measured(figures->last_heap_slots))
		sentence_add(&heap, "from %s to %s slots",
			     label_count(figures->first_heap_slots).text,
			     label_count(figures->last_heap_slots).text);
	if (measured(figures->first_used_bytes) && measured(figures->last_used_bytes))
		sentence_add(&heap, "%s in use after the first collection, %s after the last",
			     label_bytes(figures->first_used_bytes).text,
			     label_bytes(figures->last_used_bytes).text);
	if (heap && several)
		sentence_add(&heap, ", added together");
	if (measured(figures->peak_heap_bytes))
		sentence_add(&heap, "%s%s %s%s%s",
			     !heap     ? ""
			     : several ? "; "
				       : ", ",
			     label_bytes(figures->peak_heap_bytes).text,
			     several ? "in the largest process" : "at its largest",
			     left_out ? ", without " : "", left_out ?: "");
	if (figures->compactions > 0)
		sentence_add(&heap, "%scompacted %s", heap ? ", " : "",
			     label_plural(figures->compactions, "time", "times").text);
	if (heap)
		section_item(section, "Heap: %s.", heap);
}

static json_t *json(const struct report_view *view)
{
	const struct figures *figures = view->figures;
	json_t *object = json_object();

	json_put(object, "allocated_objects", json_count(figures->allocated_objects));
	json_put(object, "objects_per_second", json_number(figures->objects_per_second));
	json_put(object, "first_slots", json_count(figures->first_heap_slots));
	json_put(object, "last_slots", json_count(figures->last_heap_slots));
	json_put(object, "last_live_slots", json_count(figures->last_live_slots));
	json_put(object, "first_used_bytes", json_count(figures->first_used_bytes));
	json_put(object, "last_used_bytes", json_count(figures->last_used_bytes));
	json_put(object, "peak_bytes", json_count(figures->peak_heap_bytes));
	return object;
}

const struct section_builder heap_section = { .build = build, .json = json };
