/*
 * -XX:+PrintGC of a GraalVM native image with its serial collector: one line for each pause.
 *
 *   [0.993s] GC(0) Pause Incremental GC (Collect on allocation) 49.50M->4.00M 5.916ms
 *   [Incremental GC (CollectOnAllocation) 44032K->4096K, 0.0031450 secs]
 *
 * Some versions leave out "Pause". The stamp is the pause's end. An image with G1 logs as HotSpot.
 */
#include "logs/jvm/graalvm.h"

#include "logs/jvm/unified_line.h"

struct entry {
	struct log_record record;
	struct jvm_event pause;
	const char *rest;
};

struct graalvm {
	struct log_run run;
	bool running, has_old_full_pause;
	int64_t number, clock_ns; /* Of the previous pause. */
};

static bool is_cause(const char *text)
{
	static const char *const causes[] = {
		"CollectOnAllocation",
		"java.lang.System.gc()",
		"Hint",
		"UnitTest",
		"TestGCInDeoptimizer",
		"JvmtiForceGC",
		"Collect on allocation",
	};

	for (size_t i = 0; i < ARRAY_SIZE(causes); i++)
		if (jvm_starts_with(text, causes[i]))
			return true;
	return false;
}

bool graalvm_is_full_pause(const char *at)
{
	int64_t size;

	if (!scan_text(&at, "[Full GC ("))
		return false;
	if (is_cause(at))
		return true;
	/* Causes change with the version. HotSpot always gives the heap's capacity here. */
	at = strchrnul(at, ')');
	return scan_text(&at, ") ") && scan_integer(&at, &size) && scan_text(&at, "K->") &&
	       scan_integer(&at, &size) && scan_text(&at, "K, ");
}

static const char *find_old_pause(const char *line)
{
	const char *full = strstr(line, "[Full GC (");

	return strstr(line, "[Incremental GC (")
		       ?: (full && graalvm_is_full_pause(full) ? full : NULL);
}

bool graalvm_is_old_pause(const char *line)
{
	return find_old_pause(line);
}

/* From "Incremental GC (" or "Full GC (" on. The time stays unmeasured if the line ends early. */
static bool read_pause(const char *at, struct entry *entry)
{
	struct jvm_event *pause = &entry->pause;
	int64_t ns;

	if (!jvm_starts_with(at, "Incremental GC") && !jvm_starts_with(at, "Full GC"))
		return false;
	pause->kind = *at == 'F' ? GC_KIND_MAJOR : GC_KIND_MINOR;

	const char *words_end = unified_scan_figures(at, pause, &entry->rest);
	jvm_find_cause(at, words_end, pause->cause);
	if (strstr(at, "(java.lang.System.gc())"))
		strcpy(pause->cause, "System.gc()");
	at = entry->rest;
	if (scan_text(&at, ", ") && scan_decimal(&at, NS_PER_S, &ns, NULL) &&
	    scan_text(&at, " secs]")) {
		pause->wall_ns = ns;
		entry->rest = at;
	}
	if (!measured(pause->sizes.after_bytes))
		pause->wall_ns = UNMEASURED;
	return true;
}

/* -XX:+PrintGCTimeStamps gave the older form "[1234 msec: " in place of its bracket. */
static const char *find_stamped_old_pause(const char *line, struct log_record *record)
{
	const char *end = strstr(line, " msec: ");
	const char *opening = end ? memrchr(line, '[', (size_t)(end - line)) : NULL;

	if (!opening)
		return NULL;
	record->start = opening++;
	if (!scan_decimal(&opening, NS_PER_MS, &record->clock_ns, NULL) || opening != end)
		return NULL;
	return end + strlen(" msec: ");
}

static bool find_entry(const char *line, struct entry *entry)
{
	struct log_record *record = &entry->record;
	struct message message;
	const char *text;

	if (!strstr(line, "l GC"))
		return false;
	entry->pause = jvm_event_new(UNMEASURED);
	*record = log_record_new(RECORD_PAUSE, find_old_pause(line));
	if (unified_find_message(line, &message)) {
		struct decorators decorators = decorators_before(line, message.start);

		*record = jvm_record(RECORD_PAUSE, decorators.start, decorators.stamp);
		record->number = message.number;
		record->begins_run = !message.number;
		record->in_sequence = true;
		text = message.text;
		scan_text(&text, "Pause ");
	} else {
		text = record->start ? record->start + 1 : find_stamped_old_pause(line, record);
	}
	if (!text || !read_pause(text, entry))
		return false;
	record->role = measured(entry->pause.wall_ns) ? RECORD_PAUSE : RECORD_BROKEN;
	record->fingerprint =
		hash_word(hash_word((uint64_t)record->number, (uint64_t)entry->pause.wall_ns),
			  (uint64_t)entry->pause.sizes.before_bytes);
	return true;
}

static bool find_record(struct line line, struct log_record *record)
{
	struct entry entry;

	if (!find_entry(line.text, &entry))
		return false;
	*record = entry.record;
	return true;
}

static void finish(struct log *, void *state)
{
	struct graalvm *graalvm = state;

	if (graalvm->has_old_full_pause)
		log_run_note(
			&graalvm->run, "full_gc_understated",
			"The time of a Full GC may be too low: GraalVM 23.0 leaves out the "
			"incremental collection that it starts with. -XX:+PrintGCSummary gives "
			"the whole time in GC.");
	if (graalvm->running)
		log_run_end(&graalvm->run);
	graalvm->running = graalvm->has_old_full_pause = false;
}

static void enter_run(struct log *log, struct graalvm *graalvm, const struct log_record *record)
{
	struct log_run *run = &graalvm->run;

	if ((measured(record->number) && record->number <= graalvm->number) ||
	    record->clock_ns < graalvm->clock_ns)
		finish(log, graalvm);
	if (!graalvm->running) {
		*run = log_run_begin(log, "jvm", SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS);
		run->process.description = "GraalVM native image";
		if (record->begins_run && measured(record->clock_ns))
			log_run_saw_time(run, 0);
	} else if (measured(graalvm->number)) {
		measure_add(&run->process.missed_collections, record->number - graalvm->number - 1);
	}
	graalvm->running = true;
	graalvm->number = record->number;
	graalvm->clock_ns = record->clock_ns;
}

static void send_entry(struct log_run *run, const struct entry *entry)
{
	struct collection collection = log_run_new_collection(run);
	struct pause pause = pause_new(run->process.id);

	collection.number = entry->record.number;
	collection.kind = entry->pause.kind;
	collection.cause = entry->pause.cause[0] ? entry->pause.cause : NULL;
	collection.used_before_bytes = entry->pause.sizes.before_bytes;
	collection.used_after_bytes = entry->pause.sizes.after_bytes;
	pause.name = collection.kind == GC_KIND_MAJOR ? "Full" : "Incremental";
	pause.paused.wall_ns = entry->pause.wall_ns;
	/* Stamps are rounded to the millisecond; pauses must not overlap. */
	if (measured(entry->record.clock_ns))
		pause.start_ns = measure_max(entry->record.clock_ns - entry->pause.wall_ns,
					     measure_max(run->process.end_ns, 0));
	log_run_pause(run, &collection, &pause);
	log_run_collection(run, &collection);
}

static bool parse_line(struct log *log, void *state, struct line line)
{
	struct graalvm *graalvm = state;
	struct entry entry;

	if (!find_entry(line.text, &entry))
		return false;
	do {
		if (entry.record.role == RECORD_BROKEN) {
			log_await_rest(log, line, line.length, true);
			break;
		}
		if (!log_is_repeat(log, &entry.record)) {
			enter_run(log, graalvm, &entry.record);
			send_entry(&graalvm->run, &entry);
			graalvm->has_old_full_pause |=
				entry.pause.kind == GC_KIND_MAJOR && !measured(entry.record.number);
		}
		line.length -= (size_t)(entry.rest - line.text);
		line.text = entry.rest;
	} while (find_entry(line.text, &entry));
	return true;
}

const struct log_format graalvm_format = {
	.name = "GraalVM GC log",
	.description = "a GraalVM native image's -XX:+PrintGC",
	.state_size = sizeof(struct graalvm),
	.find_record = find_record,
	.parse_line = parse_line,
	.finish = finish,
};
