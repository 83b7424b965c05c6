/*
 * -verbose:gc and -Xverbosegclog of OpenJ9, and of IBM's J9 from R26 on. A pause is all between
 * <exclusive-start> and <exclusive-end>. A collection is a cycle, which may have several pauses.
 * Stamps are local times without a zone.
 */
#include "logs/jvm/fields.h"
#include "logs/xml_lines.h"

struct cycle {
	bool open;
	struct collection collection;
	char cause[JVM_NAME_SIZE];
};

/* What the elements of one pause have said so far. */
struct exclusive {
	int64_t start_ns, cpu_ns;
	enum gc_kind kind;
	bool ends[GC_KIND_COUNT]; /* Whether it ends the cycle of that kind. */
	struct jvm_sizes sizes;
};

struct openj9 {
	struct xml_lines xml;
	struct log *log;
	struct log_run run;
	bool running, has_header, in_repeat, saw_pause, awaits_end;
	int64_t zero_ns, latest_ns, latest_id;
	struct exclusive exclusive;
	int64_t *awaited_size; /* Where the next <mem-info> goes; or NULL. */
	struct cycle cycles[GC_KIND_COUNT];
	char cause[JVM_NAME_SIZE], description[JVM_NAME_SIZE];
};

static int64_t number_in(const char **attributes, const char *name, int64_t unit)
{
	const char *at = xml_attribute(attributes, name);
	int64_t value;

	return scan_decimal(&at, unit, &value, NULL) && !*at ? value : UNMEASURED;
}

static int64_t stamp_at(const char *text)
{
	int64_t ns;

	return scan_date_time(&text, &ns) ? ns : UNMEASURED;
}

static struct log_record record_of(const char *name, const char *start, int64_t id, int64_t ns)
{
	bool ends = jvm_starts_with(name, "exclusive-end");
	struct log_record record = log_record_new(ends ? RECORD_PAUSE : RECORD_DETAIL, start);

	record.number = id;
	record.unix_ns = ns;
	record.in_sequence = ends && measured(id);
	record.fingerprint = measured(ns) ? hash_word((uint64_t)id, (uint64_t)ns) : 0;
	return record;
}

static bool find_record(struct line line, struct log_record *record)
{
	const char *start = strstr(line.text, "<exclusive-");
	int64_t id;

	if (!start)
		return false;

	const char *name = start + 1, *at = name, *stamp = strstr(at, " timestamp=\"");
	if ((!scan_text(&at, "exclusive-start id=\"") && !scan_text(&at, "exclusive-end id=\"")) ||
	    !scan_integer(&at, &id))
		return false;
	*record = record_of(name, start, id, stamp ? stamp_at(strchr(stamp, '"') + 1) : UNMEASURED);
	return true;
}

static bool recognises(struct line line)
{
	return strstr(line.text, "<verbosegc ") || strstr(line.text, "<gc-start id=") ||
	       strstr(line.text, "<gc-end id=");
}

static void close_cycle(struct openj9 *state, struct cycle *cycle, bool completed)
{
	if (!cycle->open)
		return;
	if (!completed)
		cycle->collection.extent = EXTENT_UNFINISHED;
	cycle->collection.cause = cycle->cause[0] ? cycle->cause : NULL;
	log_run_collection(&state->run, &cycle->collection);
	cycle->open = false;
}

static void end_run(struct openj9 *state)
{
	if (!state->running)
		return;
	close_cycle(state, &state->cycles[GC_KIND_MINOR], false);
	close_cycle(state, &state->cycles[GC_KIND_MAJOR], false);
	if (!state->saw_pause && (!state->has_header || log_lines_not_understood(state->log))) {
		state->run.process.capabilities = 0;
		log_run_warn(&state->run, "no_pauses_logged",
			     "No pause could be read from this log: it has no complete "
			     "<exclusive-end>.");
	}
	log_run_end(&state->run);
	state->running = state->has_header = state->saw_pause = false;
}

/* Ids rise for as long as the JVM runs. Returns the run's time. */
static int64_t enter_run(struct openj9 *state, int64_t id, int64_t stamp_ns, int64_t earlier_ns)
{
	if (measured(id) && id < state->latest_id)
		end_run(state);
	if (!state->running) {
		state->run = log_run_begin(state->log, "jvm",
					   SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS);
		state->run.process.description = strcpy(state->description, "OpenJ9");
		state->zero_ns = UNMEASURED;
		state->latest_ns = 0;
	}
	state->running = true;
	state->latest_id = id;
	if (!measured(stamp_ns))
		return UNMEASURED;
	if (!measured(state->zero_ns))
		state->zero_ns = measure_max(0, stamp_ns - earlier_ns);
	if (stamp_ns - state->zero_ns < state->latest_ns - NS_PER_S) {
		log_run_warn(&state->run, "clock_went_back",
			     "The clock in this log goes back, as when summer time ends. The time "
			     "around that step is left out of the run's length.");
		state->zero_ns = measure_max(0, stamp_ns - state->latest_ns);
	}
	state->latest_ns = measure_max(state->latest_ns, stamp_ns - state->zero_ns);
	log_run_saw_time(&state->run, state->latest_ns);
	return state->latest_ns;
}

static void clear_exclusive(struct openj9 *state, int64_t start_ns)
{
	state->exclusive = (struct exclusive){ start_ns, UNMEASURED, .sizes = JVM_NO_SIZES };
	state->awaited_size = NULL;
}

/* A pause with a scavenge and a global collection in it counts once, as major. */
static void send_pause(struct openj9 *state, struct pause *pause)
{
	const struct exclusive *exclusive = &state->exclusive;
	struct cycle *cycle = &state->cycles[exclusive->kind];
	struct collection *collection = &cycle->collection;

	state->saw_pause = true;
	if (exclusive->kind == GC_KIND_UNKNOWN) {
		log_run_pause(&state->run, NULL, pause);
		return;
	}
	if (!cycle->open) {
		*cycle = (struct cycle){ true, log_run_new_collection(&state->run), "" };
		collection->kind = exclusive->kind;
		collection->heap = exclusive->kind == GC_KIND_MINOR ? "young" : NULL;
		memcpy(cycle->cause, state->cause, sizeof(cycle->cause));
	}
	state->cause[0] = '\0';
	if (!measured(collection->used_before_bytes))
		collection->used_before_bytes = exclusive->sizes.before_bytes;
	collection->used_after_bytes = exclusive->sizes.after_bytes;
	collection->heap_bytes = exclusive->sizes.capacity_bytes;
	log_run_pause(&state->run, collection, pause);
	for (enum gc_kind kind = GC_KIND_MINOR; kind <= GC_KIND_MAJOR; kind++)
		if (exclusive->ends[kind])
			close_cycle(state, &state->cycles[kind], true);
}

static void take_exclusive(struct openj9 *state, const char *name, const char **attributes)
{
	struct log_record record = record_of(name, NULL, number_in(attributes, "id", 1),
					     stamp_at(xml_attribute(attributes, "timestamp")));
	int64_t wall_ns = number_in(attributes, "durationms", NS_PER_MS);
	bool starts = record.role != RECORD_PAUSE;

	if (log_is_repeat(state->log, &record)) {
		state->in_repeat = !state->awaits_end;
		return;
	}

	int64_t now_ns = enter_run(state, record.number, record.unix_ns, measure_max(wall_ns, 0));
	if (starts ? state->awaits_end : !measured(wall_ns)) {
		log_not_understood(state->log);
	} else if (!starts) {
		struct pause pause = pause_new(state->run.process.id);

		pause.start_ns = measured(state->exclusive.start_ns) || !measured(now_ns)
					 ? state->exclusive.start_ns
					 : measure_max(0, now_ns - wall_ns);
		pause.paused = (struct cost){ wall_ns, state->exclusive.cpu_ns };
		send_pause(state, &pause);
	}
	state->in_repeat = false;
	state->awaits_end = starts;
	clear_exclusive(state, starts ? now_ns : UNMEASURED);
}

static void take_increment(struct openj9 *state, const char *name, const char **attributes)
{
	struct exclusive *exclusive = &state->exclusive;
	const char *type = xml_attribute(attributes, "type");
	enum gc_kind kind = jvm_starts_with(type, "global") ? GC_KIND_MAJOR
			    : !strcmp(type, "scavenge") || jvm_starts_with(type, "partial")
				    ? GC_KIND_MINOR
				    : GC_KIND_UNKNOWN;

	exclusive->kind = kind > exclusive->kind ? kind : exclusive->kind;
	exclusive->ends[kind] |= !strcmp(name, "cycle-end");
	if (!strcmp(name, "gc-start") && !measured(exclusive->sizes.before_bytes)) {
		state->awaited_size = &exclusive->sizes.before_bytes;
	} else if (!strcmp(name, "gc-end")) {
		state->awaited_size = &exclusive->sizes.after_bytes;
		measure_add(&exclusive->cpu_ns, number_in(attributes, "usertimems", NS_PER_MS));
		measure_add(&exclusive->cpu_ns, number_in(attributes, "systemtimems", NS_PER_MS));
	}
}

/* Each file of a rotated set repeats the header, so only the first id shows a JVM's start. */
static void take_header(struct openj9 *state, const char **attributes)
{
	struct log_record record = record_of("", NULL, number_in(attributes, "id", 1),
					     stamp_at(xml_attribute(attributes, "timestamp")));

	if (log_is_repeat(state->log, &record) || (state->running && record.number > 1))
		return;
	enter_run(state, record.number, record.unix_ns, 0);
	state->has_header = record.number <= 1;
}

static void start_element(void *self, const char *name, const char **attributes)
{
	struct openj9 *state = self;

	if (!strcmp(name, "exclusive-start") || !strcmp(name, "exclusive-end")) {
		take_exclusive(state, name, attributes);
	} else if (!strcmp(name, "initialized")) {
		take_header(state, attributes);
	} else if (state->in_repeat) {
		return;
	} else if (!strcmp(name, "gc-start") || !strcmp(name, "gc-end") ||
		   jvm_starts_with(name, "cycle-")) {
		take_increment(state, name, attributes);
	} else if (!strcmp(name, "mem-info") && state->awaited_size) {
		state->exclusive.sizes.capacity_bytes = number_in(attributes, "total", 1);
		*TAKE(state->awaited_size) = measure_difference(
			state->exclusive.sizes.capacity_bytes, number_in(attributes, "free", 1));
	} else if (!strcmp(name, "af-start") || !strcmp(name, "allocation-taxation") ||
		   !strcmp(name, "concurrent-kickoff")) {
		snprintf(state->cause, sizeof(state->cause), "%s",
			 !strcmp(name, "af-start") ? "allocation failure" : name);
	} else if (!strcmp(name, "sys-start")) {
		const char *reason = xml_attribute(attributes, "reason");

		snprintf(state->cause, sizeof(state->cause), "%s",
			 !*reason || !strcmp(reason, "explicit") ? "System.gc()" : reason);
	} else if (!strcmp(name, "attribute") &&
		   !strcmp(xml_attribute(attributes, "name"), "gcPolicy")) {
		const char *policy = xml_attribute(attributes, "value");

		scan_text(&policy, "-Xgcpolicy:");
		snprintf(state->description, sizeof(state->description), "OpenJ9 %s", policy);
	} else if (!strcmp(name, "quanta")) {
		log_not_understood(state->log); /* Metronome logs only a summary of its pauses. */
	}
}

static void end_element(void *, const char *, const char *)
{
}

static bool parse_line(struct log *log, void *context, struct line line)
{
	struct openj9 *state = context;

	if (!state->log) {
		state->log = log;
		state->xml.handler = (struct xml_handler){ start_element, end_element, state };
		clear_exclusive(state, UNMEASURED);
	}

	enum xml_line taken = xml_lines_take(&state->xml, line);
	if (taken == XML_LINE_MALFORMED && !state->awaits_end &&
	    strstr(line.text, "<exclusive-end"))
		log_not_understood(log);
	return taken != XML_LINE_OTHER && strstr(line.text, " id=\"");
}

static void finish(struct log *log, void *context)
{
	struct openj9 *state = context;

	state->log = log;
	if (state->awaits_end)
		log_not_understood(log);
	enter_run(state, UNMEASURED, UNMEASURED, 0);
	end_run(state);
	xml_lines_deinit(&state->xml);
}

const struct log_format openj9_format = {
	.name = "OpenJ9 verbose GC log",
	.description = "OpenJ9's -verbose:gc",
	.state_size = sizeof(struct openj9),
	.find_record = find_record,
	.recognises = recognises,
	.parse_line = parse_line,
	.finish = finish,
};
