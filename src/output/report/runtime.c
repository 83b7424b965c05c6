#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "output/format/table.h"
#include "output/report/report.h"

static void print_heap(struct document *document, const struct figures *total, bool several)
{
	CLEANUP_FREE char *heap = NULL;

	if (isfinite(total->objects_per_second))
		document_item(document, "Allocation: %s objects, %s a second.",
			      label_count(total->allocated_objects).text,
			      label_count(llround(total->objects_per_second)).text);
	else if (measured(total->allocated_objects))
		document_item(document, "Allocation: %s objects.",
			      label_count(total->allocated_objects).text);
	if (measured(total->first_heap_slots) && measured(total->last_heap_slots))
		sentence_add(&heap, "from %s to %s slots",
			     label_count(total->first_heap_slots).text,
			     label_count(total->last_heap_slots).text);
	if (measured(total->first_used_bytes) && measured(total->last_used_bytes))
		sentence_add(&heap, "%s in use after the first collection, %s after the last",
			     label_bytes(total->first_used_bytes).text,
			     label_bytes(total->last_used_bytes).text);
	if (heap && several)
		sentence_add(&heap, ", added together");
	if (measured(total->peak_heap_bytes))
		sentence_add(&heap, "%s%s %s%s",
			     !heap     ? ""
			     : several ? "; "
				       : ", ",
			     label_bytes(total->peak_heap_bytes).text,
			     several ? "in the largest process" : "at its largest",
			     text_equal(total->process.runtime, "ruby")
				     ? ", without what malloc holds"
				     : "");
	if (total->compactions > 0)
		sentence_add(&heap, "%scompacted %s", heap ? ", " : "",
			     label_plural(total->compactions, "time", "times").text);
	if (heap)
		document_item(document, "Heap: %s.", heap);
}

static void print_account(struct document *document, const struct figures *total)
{
	const struct account *own = &total->process.account;
	CLEANUP_FREE char *line = NULL;

	/* What is hidden from us may be missing from the runtime's counters too. */
	if (!measured(own->collections) || total->process.capabilities & HIDES_COLLECTIONS)
		return;
	sentence_add(&line, "%s own figures: %s",
		     text_equal(total->process.runtime, "ruby") ? "Ruby's" : "The runtime's",
		     label_plural(own->collections, "collection", "collections").text);
	if (measured(own->major))
		sentence_add(&line, " (%s major)", label_count(own->major).text);
	if (own->collections_before > 0)
		sentence_add(&line, " after %s earlier", label_count(own->collections_before).text);
	if (measured(own->gc_cpu_ns) && own->gc_cpu_resolution_ns == 1)
		sentence_add(&line, ", GC.total_time %s ms of CPU", label_ms(own->gc_cpu_ns).text);
	else if (measured(own->gc_cpu_ns))
		sentence_add(&line, ", GC.total_time about %" PRId64 " ms of CPU",
			     own->gc_cpu_ns / NS_PER_MS);
	document_item(document, "%s.", line);
}

static void print_residency(struct document *document, const struct account *own)
{
	CLEANUP_FREE char *line = NULL;

	if (measured(own->allocated_bytes))
		document_item(document, "Allocation: %s.", label_bytes(own->allocated_bytes).text);
	if (!measured(own->max_residency_bytes))
		return;
	sentence_add(&line, "Residency: at most %s", label_bytes(own->max_residency_bytes).text);
	if (measured(own->mean_residency_bytes))
		sentence_add(&line, ", on average %s", label_bytes(own->mean_residency_bytes).text);
	if (measured(own->residency_samples))
		sentence_add(&line, ", in %s",
			     label_plural(own->residency_samples, "sample", "samples").text);
	if (measured(own->memory_bytes))
		sentence_add(&line, "; %s of memory in use", label_bytes(own->memory_bytes).text);
	document_item(document, "%s.", line);
}

static void add_time_row(struct table *table, const char *name, struct cost cost,
			 int64_t resolution_ns)
{
	if (!measured(cost.wall_ns) && !measured(cost.cpu_ns))
		return;
	table_text(table, name);
	table_label(table, label_rounded_ms(cost.cpu_ns, resolution_ns));
	table_label(table, label_rounded_ms(cost.wall_ns, resolution_ns));
}

static void print_time_split(struct document *document, const struct figures *total)
{
	const struct account *own = &total->process.account;

	if (!measured(own->mutator.cpu_ns) && !measured(own->mutator.wall_ns))
		return;

	struct table table = table_with("lrr", "Runtime's own|CPU ms|wall ms");
	add_time_row(&table, "INIT", own->init, own->time_resolution_ns);
	add_time_row(&table, "MUT", own->mutator, own->time_resolution_ns);
	add_time_row(&table, "GC", total->all.paused, own->time_resolution_ns);
	add_time_row(&table, "concurrent GC", own->concurrent, own->time_resolution_ns);
	add_time_row(&table, "total", own->total, own->time_resolution_ns);
	if (!isnan(account_productivity(own, false)) || !isnan(account_productivity(own, true))) {
		table_text(&table, "productivity");
		table_label(&table, label_percent(account_productivity(own, false)));
		table_label(&table, label_percent(account_productivity(own, true)));
	}
	table_print(document, &table);
}

void report_print_runtime(struct document *document, const struct summary *summary)
{
	const struct figures *total = summary_total(summary);

	print_heap(document, total, summary_process_count(summary) > 1);
	print_account(document, total);
	print_residency(document, &total->process.account);
	print_time_split(document, total);
}
