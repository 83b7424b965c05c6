#include "logs/jvm/safepoints.h"

#include <inttypes.h>

/* A pause and its safepoint are timed by different clocks, and rounded differently. */
#define TIMING_ERROR_NS (100 * NS_PER_US)

static bool scan_seconds(const char **at, int64_t *ns)
{
	return scan_decimal(at, NS_PER_S, ns, NULL) && scan_text(at, " seconds");
}

static bool scan_field(const char **at, const char *name, int64_t *ns)
{
	const char *found = strstr(*at, name);

	if (!found)
		return false;
	*at = found + strlen(name);
	return scan_integer(at, ns) && scan_text(at, " ns");
}

bool jvm_scan_safepoint(const char *text, struct jvm_safepoint *safepoint)
{
	int64_t ns;

	safepoint->start_ns = safepoint->reaching_ns = UNMEASURED;
	safepoint->operation[0] = '\0';
	if (scan_text(&text, JVM_STOPPED_WORDS)) {
		if (!scan_seconds(&text, &safepoint->wall_ns))
			return false;
		if (scan_text(&text, ", Stopping threads took: ") && scan_seconds(&text, &ns))
			safepoint->reaching_ns = measure_min(ns, safepoint->wall_ns);
		return true;
	}

	const char *name_end = scan_text(&text, "Safepoint \"") ? strchr(text, '"') : NULL;
	if (!name_end)
		return false;
	jvm_copy_name(safepoint->operation, text, name_end);
	/* The fields between and after these two differ from version to version. */
	if (!scan_field(&text, "Reaching safepoint: ", &ns) ||
	    !scan_field(&text, "Total: ", &safepoint->wall_ns))
		return false;
	safepoint->reaching_ns = measure_min(ns, safepoint->wall_ns);
	return true;
}

static bool is_gc_operation(const char *name)
{
	static const char *const starts[] = {
		"G1",    "Parallel",  "Serial",     "GenCollect", "Shenandoah",
		"ZMark", "ZRelocate", "XMark",      "XRelocate",  "CollectFor",
		"CMS_",  "CGC_",      "ZOperation",
	};

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (jvm_starts_with(name, starts[i]))
			return true;
	return false;
}

/*
 * On a busy machine a safepoint's line can be stamped well after its end. So a pause that seems to
 * come a little before a safepoint that may be for GC is still counted as inside it.
 */
static bool ended_before(const struct past_pause *pause, const struct jvm_safepoint *safepoint)
{
	bool may_be_gc = !safepoint->operation[0] || is_gc_operation(safepoint->operation);
	int64_t slack_ns = may_be_gc ? NS_PER_S : 2 * NS_PER_MS;

	return measured(pause->start_ns) &&
	       pause->start_ns + pause->wall_ns < safepoint->start_ns - slack_ns;
}

static void cover_with_pauses(struct jvm_safepoints *safepoints,
			      const struct pause_history *history, struct log_run *run, int64_t end)
{
	for (; safepoints->covered < end; safepoints->covered++) {
		const struct past_pause *pause = pause_history_at(history, safepoints->covered);

		log_run_span(run, SPAN_GC_SAFEPOINT, pause->start_ns, pause->wall_ns, NULL);
		safepoints->pauses_without_line++;
	}
}

void jvm_safepoints_add(struct jvm_safepoints *safepoints, const struct pause_history *history,
			struct log_run *run, const struct jvm_safepoint *safepoint)
{
	const char *name = safepoint->operation[0] ? safepoint->operation : NULL;
	int64_t first_inside = history->count, paused_ns = 0;

	if (safepoints->too_late)
		return;
	if (!safepoints->seen) {
		run->process.capabilities |= SEES_STOPS;
		run->announced = false;
		safepoints->seen = true;
	}
	for (; first_inside > safepoints->covered; first_inside--) {
		const struct past_pause *pause = pause_history_at(history, first_inside - 1);

		if (pause->wall_ns > safepoint->wall_ns + TIMING_ERROR_NS - paused_ns ||
		    ended_before(pause, safepoint))
			break;
		paused_ns += pause->wall_ns;
	}
	cover_with_pauses(safepoints, history, run, first_inside);
	safepoints->covered = history->count;

	/* A heap dump begins with a collection, but most of its time is not GC's. */
	int64_t working_ns = safepoint->wall_ns - measure_max(safepoint->reaching_ns, 0);
	bool for_gc = name ? is_gc_operation(name) || paused_ns > working_ns - working_ns / 10
			   : first_inside < history->count;

	safepoints->saw_gc |= for_gc;
	log_run_span(run, for_gc ? SPAN_GC_SAFEPOINT : SPAN_OTHER_SAFEPOINT, safepoint->start_ns,
		     safepoint->wall_ns, name);
	if (measured(safepoint->reaching_ns))
		log_run_span(run, SPAN_REACHING_SAFEPOINT, safepoint->start_ns,
			     safepoint->reaching_ns, NULL);
}

void jvm_safepoints_make_room(struct jvm_safepoints *safepoints,
			      const struct pause_history *history, struct log_run *run)
{
	if (history->count - safepoints->covered < PAUSE_HISTORY_SIZE)
		return;
	if (safepoints->seen)
		cover_with_pauses(safepoints, history, run, safepoints->covered + 1);
	else
		safepoints->too_late = true;
}

void jvm_safepoints_end(struct jvm_safepoints *safepoints, const struct pause_history *history,
			struct log_run *run)
{
	if (!safepoints->seen)
		return;
	cover_with_pauses(safepoints, history, run, history->count);
	if (safepoints->pauses_without_line)
		log_run_warn(run, "safepoints_missing",
			     "The log has no safepoint line for %" PRId64 " of its pauses. The "
			     "stopped time includes those pauses, but not the time to reach their "
			     "safepoints.",
			     safepoints->pauses_without_line);
}
