/*
 * What `jfr print --xml` makes of a Flight Recorder file. A pause is a jdk.GCPhasePause. Its kind
 * and cause come in a jdk.GarbageCollection, which may be much later, so pauses are held back.
 */
#include <stdlib.h>

#include "base/dictionary.h"
#include "logs/formats.h"
#include "logs/jvm/fields.h"
#include "logs/xml_lines.h"

#define MOST_HELD 65536
#define EVENTS \
	"jdk.GarbageCollection,jdk.GCPhasePause,jdk.GCHeapSummary,jdk.GCConfiguration," \
	"jdk.JVMInformation,jdk.ActiveRecording"

char *const jfr_print_command[] = { "jfr", "print",    "--xml",  "--stack-depth",
				    "0",   "--events", (EVENTS), NULL };

struct jfr_event {
	char type[JVM_NAME_SIZE], name[JVM_NAME_SIZE], cause[JVM_NAME_SIZE];
	int64_t id, start_ns, wall_ns, paused_ns, longest_ns, used_bytes, heap_bytes;
	bool after_gc;
};

struct held_collection {
	struct collection collection; /* Its id is 0 until its first pause is sent. */
	char cause[JVM_NAME_SIZE];
	int64_t pauses_left, start_ns, paused_ns, longest_ns;
	bool described;
};

struct held_pause {
	int64_t start_ns, wall_ns;
	struct held_collection *owner;
};

struct jfr {
	struct xml_lines xml;
	struct log *log;
	struct jfr_event event;
	char field[JVM_NAME_SIZE], version[JVM_NAME_SIZE], collector[JVM_NAME_SIZE];
	struct dictionary collections; /* By GC id. */
	ARRAY(struct held_pause) pauses;
	struct log_run run;
	bool running;
	int64_t first_ns, last_ns, pid, collections_without_pauses;
};

static bool find_record(struct line line, struct log_record *record)
{
	*record = log_record_new(RECORD_DETAIL, strstr(line.text, "<event type=\"jdk."));
	return record->start;
}

static bool recognises(struct line line)
{
	return jvm_starts_with(line.text, "<recording xmlns:xsi=");
}

/* "PT1M2.5S". */
static int64_t duration_in(const char *at)
{
	static const struct {
		const char *letter;
		int64_t ns;
	} units[] = { { "H", 3600 * NS_PER_S }, { "M", 60 * NS_PER_S }, { "S", NS_PER_S } };
	int64_t sum = UNMEASURED, part;

	if (!scan_text(&at, "PT"))
		return UNMEASURED;
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		const char *letter = at + strspn(at, "0123456789.");

		if (*letter == *units[i].letter && scan_decimal(&at, units[i].ns, &part, NULL) &&
		    scan_text(&at, units[i].letter))
			measure_add(&sum, part);
	}
	return *at ? UNMEASURED : sum;
}

static int by_start(const void *a, const void *b)
{
	const struct held_pause *left = a, *right = b;

	return measure_compare(left->start_ns, right->start_ns);
}

static void hold_pause(struct jfr *jfr, struct held_collection *owner, int64_t start_ns,
		       int64_t wall_ns)
{
	*ARRAY_PUSH(jfr->pauses) = (struct held_pause){ start_ns, wall_ns, owner };
	owner->pauses_left++;
}

static void send_pause(struct jfr *jfr, const struct held_pause *held)
{
	struct collection *collection = &held->owner->collection;
	struct pause pause = pause_new(jfr->run.process.id);

	if (!collection->id) {
		collection->process = jfr->run.process.id;
		collection->id = log_run_new_collection(&jfr->run).id;
	}
	pause.start_ns = measure_difference(held->start_ns, jfr->run.process.epoch_ns);
	pause.paused.wall_ns = held->wall_ns;
	log_run_pause(&jfr->run, collection, &pause);
	if (--held->owner->pauses_left)
		return;
	collection->cause = held->owner->cause[0] ? held->owner->cause : NULL;
	collection->extent = held->owner->described ? EXTENT_WHOLE : EXTENT_UNFINISHED;
	log_run_collection(&jfr->run, collection);
}

static void send_held(struct jfr *jfr)
{
	if (!jfr->running) {
		jfr->run =
			log_run_begin(jfr->log, "jvm", SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS);
		jfr->run.process.epoch_ns = jfr->last_ns ? jfr->first_ns : UNMEASURED;
	}
	jfr->running = true;
	if (jfr->last_ns)
		log_run_saw_time(&jfr->run, 0);
	/* Without jdk.GCPhasePause, a collection's own event still gives a lone pause. */
	ARRAY_FOR_EACH(value, jfr->collections.values) {
		struct held_collection *held = *value;

		if (held->pauses_left || !held->described || !held->paused_ns)
			continue;
		if (measured(held->paused_ns) && held->paused_ns == held->longest_ns)
			hold_pause(jfr, held, held->start_ns, held->paused_ns);
		else
			jfr->collections_without_pauses++;
	}
	if (jfr->pauses.count)
		qsort(jfr->pauses.items, jfr->pauses.count, sizeof(*jfr->pauses.items), by_start);
	ARRAY_FOR_EACH(pause, jfr->pauses)
		send_pause(jfr, pause);
	jfr->pauses.count = 0;
	dictionary_deinit(&jfr->collections);
	jfr->collections = (struct dictionary){ 0 };
}

static struct held_collection *collection_of(struct jfr *jfr, int64_t id)
{
	struct held_collection *held = dictionary_find(&jfr->collections, &id, sizeof(id));

	if (!held) {
		held = dictionary_add(&jfr->collections, &id, sizeof(id), sizeof(*held));
		held->collection = collection_new(0, 0);
		held->collection.number = id;
	}
	return held;
}

static void describe(struct held_collection *held, const struct jfr_event *event)
{
	bool young = strstr(event->name, "New") || strstr(event->name, "Scavenge") ||
		     strstr(event->name, "Minor");

	held->described = true;
	held->collection.kind = young ? GC_KIND_MINOR : GC_KIND_MAJOR;
	held->start_ns = event->start_ns;
	held->paused_ns = event->paused_ns;
	held->longest_ns = event->longest_ns;
	memcpy(held->cause, event->cause, sizeof(held->cause));
}

static void saw_time(struct jfr *jfr, int64_t ns)
{
	if (!measured(measure_checked(ns)))
		return;
	jfr->first_ns = jfr->last_ns ? measure_min(jfr->first_ns, ns) : ns;
	jfr->last_ns = measure_max(jfr->last_ns, ns);
}

static void take_event(struct jfr *jfr, const struct jfr_event *event)
{
	bool is_pause = !strcmp(event->type, "jdk.GCPhasePause");
	bool is_collection = !strcmp(event->type, "jdk.GarbageCollection");

	saw_time(jfr, event->start_ns);
	if ((is_pause || is_collection) &&
	    (!measured(event->id) || !measured(event->start_ns) || !measured(event->wall_ns))) {
		log_not_understood(jfr->log);
	} else if (is_pause) {
		hold_pause(jfr, collection_of(jfr, event->id), event->start_ns, event->wall_ns);
	} else if (is_collection) {
		saw_time(jfr, event->start_ns + event->wall_ns);
		describe(collection_of(jfr, event->id), event);
	} else if (!strcmp(event->type, "jdk.GCHeapSummary") && measured(event->id)) {
		struct collection *collection = &collection_of(jfr, event->id)->collection;

		*(event->after_gc ? &collection->used_after_bytes
				  : &collection->used_before_bytes) = event->used_bytes;
		collection->heap_bytes = event->heap_bytes;
	}

	/* The end of a collection is the best place to stop holding. */
	size_t held = jfr->pauses.count + jfr->collections.values.count;
	if (held >= (is_collection ? MOST_HELD : 2 * MOST_HELD))
		send_held(jfr);
}

static void take_value(struct jfr *jfr, const char *field, const char *text)
{
	struct jfr_event *event = &jfr->event;

	if (!strcmp(field, "committedSize"))
		scan_integer(&text, &event->heap_bytes);
	else if (!strcmp(field, "startTime"))
		scan_date_time(&text, &event->start_ns);
	else if (!strcmp(field, "duration"))
		event->wall_ns = duration_in(text);
	else if (!strcmp(field, "sumOfPauses"))
		event->paused_ns = duration_in(text);
	else if (!strcmp(field, "longestPause"))
		event->longest_ns = duration_in(text);
	else if (!strcmp(field, "gcId"))
		scan_integer(&text, &event->id);
	else if (!strcmp(field, "heapUsed"))
		scan_integer(&text, &event->used_bytes);
	else if (!strcmp(field, "when"))
		event->after_gc = jvm_starts_with(text, "After");
	else if (!strcmp(field, "name"))
		jvm_set_name(event->name, text);
	else if (!strcmp(field, "cause"))
		jvm_set_name(event->cause, text);
	else if (!strcmp(field, "oldCollector"))
		jvm_set_name(jfr->collector, text);
	else if (!strcmp(field, "pid") && !strcmp(event->type, "jdk.JVMInformation"))
		scan_integer(&text, &jfr->pid);
	else if (!strcmp(field, "jvmVersion") && (text = strstr(text, " JRE (")) &&
		 scan_text(&text, " JRE ("))
		jvm_copy_name(jfr->version, text, text + strcspn(text, "+-)"));
}

/* An event is taken when the next begins, since its end may be lost. */
static void next_event(struct jfr *jfr, const char *type)
{
	if (jfr->event.type[0])
		take_event(jfr, &jfr->event);
	jfr->event = (struct jfr_event){ .id = UNMEASURED,
					 .start_ns = UNMEASURED,
					 .wall_ns = UNMEASURED,
					 .paused_ns = UNMEASURED,
					 .longest_ns = UNMEASURED,
					 .used_bytes = UNMEASURED,
					 .heap_bytes = UNMEASURED };
	jvm_set_name(jfr->event.type, type);
}

static void start_element(void *self, const char *name, const char **attributes)
{
	struct jfr *jfr = self;

	if (!strcmp(name, "event"))
		next_event(jfr, xml_attribute(attributes, "type"));
	else if (!strcmp(name, "value"))
		jvm_set_name(jfr->field, xml_attribute(attributes, "name"));
}

static void end_element(void *self, const char *name, const char *text)
{
	struct jfr *jfr = self;

	if (!strcmp(name, "value"))
		take_value(jfr, jfr->field, text);
}

static bool parse_line(struct log *log, void *state, struct line line)
{
	struct jfr *jfr = state;

	jfr->log = log;
	jfr->xml.handler = (struct xml_handler){ start_element, end_element, jfr };
	return xml_lines_take(&jfr->xml, line) != XML_LINE_OTHER;
}

static const char *collector_name(const char *old_collector)
{
	static const char *const names[][2] = {
		{ "G1", "G1" },          { "Serial", "Serial" },         { "Parallel", "Parallel" },
		{ "Concurrent", "CMS" }, { "Shenandoah", "Shenandoah" }, { "Z", "ZGC" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (jvm_starts_with(old_collector, names[i][0]))
			return names[i][1];
	return NULL;
}

static void finish(struct log *log, void *state)
{
	struct jfr *jfr = state;
	struct log_run *run = &jfr->run;

	jfr->log = log;
	next_event(jfr, "");
	send_held(jfr);
	log_run_saw_time(run, measure_difference(jfr->last_ns, run->process.epoch_ns));
	run->process.pid = jfr->pid ?: UNMEASURED;
	run->process.version = jfr->version[0] ? jfr->version : NULL;
	run->process.description = collector_name(jfr->collector);
	if (jfr->collections_without_pauses)
		run->process.missed_collections = jfr->collections_without_pauses;
	if (!run->collection_count)
		run->process.capabilities = 0;
	if (jfr->collections_without_pauses)
		log_run_warn(run, "pauses_missing",
			     "This JFR file lacks the pauses of some collections. Enable the event "
			     "jdk.GCPhasePause.");
	else if (!run->collection_count)
		log_run_warn(run, "no_pauses_logged",
			     "This JFR file has no GC events. Either the JVM did not collect, or "
			     "jdk.GarbageCollection and jdk.GCPhasePause were not enabled.");
	log_run_end(run);
	free(jfr->pauses.items);
	xml_lines_deinit(&jfr->xml);
}

const struct log_format jfr_format = {
	.name = "JFR log",
	.description = "a JFR file, where the JDK's jfr is installed",
	.state_size = sizeof(struct jfr),
	.find_record = find_record,
	.recognises = recognises,
	.parse_line = parse_line,
	.stands_alone = true,
	.finish = finish,
};
