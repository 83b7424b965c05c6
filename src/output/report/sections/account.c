/* The runtime's own counters, as a check on ours. */
#include <inttypes.h>

#include "base/json.h"
#include "output/report/sections.h"
#include "runtimes/runtime.h"

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	const struct account *own = &figures->process.account;
	const struct runtime *runtime = runtime_of(&figures->process);
	const char *counter = runtime->gc_time_counter ?: "GC time";
	CLEANUP_FREE char *line = NULL;

	/* Collections that we could not see may be missing from the runtime's counters too. */
	if (!measured(own->collections) || figures->process.capabilities & HIDES_COLLECTIONS)
		return;
	sentence_add(&line, "%s own figures: %s", runtime->account_owner ?: "The runtime's",
		     label_plural(own->collections, "collection", "collections").text);
	if (measured(own->major))
		sentence_add(&line, " (%s major)", label_count(own->major).text);
	if (own->collections_before > 0)
		sentence_add(&line, " after %s earlier", label_count(own->collections_before).text);
	if (measured(own->gc_cpu_ns) && own->gc_cpu_resolution_ns == 1)
		sentence_add(&line, ", %s %s ms of CPU", counter, label_ms(own->gc_cpu_ns).text);
	else if (measured(own->gc_cpu_ns))
		sentence_add(&line, ", %s about %" PRId64 " ms of CPU", counter,
			     own->gc_cpu_ns / NS_PER_MS);
	section_item(section, "%s.", line);
}

static json_t *cost_json(struct cost cost)
{
	return json_pack("{so so}", "wall_ms", json_ms(cost.wall_ns), "cpu_ms",
			 json_ms(cost.cpu_ns));
}

static json_t *json(const struct report_view *view)
{
	const struct account *own = &view->figures->process.account;
	json_t *object = json_object();

	json_put(object, "count", json_count(own->collections));
	json_put(object, "minor", json_count(measure_difference(own->collections, own->major)));
	json_put(object, "major", json_count(own->major));
	json_put(object, "count_before", json_count(own->collections_before));
	json_put(object, "total_time_ms", json_ms(own->gc_cpu_ns));
	json_put(object, "total_time_resolution_ms", json_ms(own->gc_cpu_resolution_ns));
	if (!measured(own->mutator.cpu_ns) && !measured(own->allocated_bytes))
		return object;
	json_put(object, "init", cost_json(own->init));
	json_put(object, "mutator", cost_json(own->mutator));
	json_put(object, "concurrent", cost_json(own->concurrent));
	json_put(object, "total", cost_json(own->total));
	json_put(object, "productivity", json_number(account_productivity(own, false)));
	json_put(object, "allocated_bytes", json_count(own->allocated_bytes));
	json_put(object, "memory_bytes", json_count(own->memory_bytes));
	json_put(object, "max_residency_bytes", json_count(own->max_residency_bytes));
	json_put(object, "mean_residency_bytes", json_count(own->mean_residency_bytes));
	json_put(object, "residency_samples", json_count(own->residency_samples));
	return object;
}

const struct section_builder account_section = { .build = build, .json = json };
